const steps: (() => unknown)[] = []

/** Runs when the enclosing `scoped` or suite ends, also by an error or a signal. */
export function onClose(step: () => unknown): void {
  steps.push(step)
}

export async function closeAll(downTo = 0): Promise<void> {
  while (steps.length > downTo) await steps.pop()!()
}

/** Stops whatever `work` started. */
export async function scoped<Result>(work: () => Promise<Result>): Promise<Result> {
  const mark = steps.length
  try {
    return await work()
  } finally {
    await closeAll(mark)
  }
}
