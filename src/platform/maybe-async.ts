/** A cached value is at hand, and a promise for it would cost more than the value. */
export type MaybeAsync<Value> = Value | Promise<Value>

export function andThen<From, To>(
  value: MaybeAsync<From>,
  next: (value: From) => MaybeAsync<To>,
): MaybeAsync<To> {
  return value instanceof Promise ? value.then(next) : next(value)
}
