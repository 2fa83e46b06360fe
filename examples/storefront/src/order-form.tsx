import { CombinedGraphQLErrors, ServerError } from '@apollo/client'
import { useMutation } from '@apollo/client/react'
import { useState, type FormEvent } from 'react'
import { PlaceOrderDocument, ProductDocument } from './generated/operations.ts'
import { formatMoney, times } from './money.ts'

interface Props {
  productId: string
  price: { amount: string; currencyCode: string }
  stock: number
}

export function OrderForm({ productId, price, stock }: Props) {
  const [quantity, setQuantity] = useState(1)
  // The key changes only once the gateway has answered. Until then, any repeat is the same order.
  const [idempotencyKey, setKey] = useState(() => crypto.randomUUID())
  const [placeOrder, { data, error, loading }] = useMutation(PlaceOrderDocument, {
    onCompleted: () => setKey(crypto.randomUUID()),
    // After a refusal, the buyer should see the price and the stock that caused it.
    refetchQueries: ({ data }) => (data?.placeOrder.order ? [] : [ProductDocument]),
  })
  const { order, userErrors } = data?.placeOrder ?? {}
  const total = times(price, quantity)

  function submit(event: FormEvent) {
    event.preventDefault()
    const lines = [{ productId, quantity }]
    placeOrder({ variables: { input: { idempotencyKey, lines, expectedTotal: total.amount } } })
  }

  return (
    <form className="order" onSubmit={submit}>
      <select
        aria-label="Quantity"
        disabled={loading || Boolean(error)}
        onChange={({ target }) => setQuantity(Number(target.value))}
      >
        {[1, 2, 3, 4, 5].map((count) => (
          <option key={count}>{count}</option>
        ))}
      </select>
      <button disabled={loading || stock === 0}>
        {error ? 'Try again' : `Order for ${formatMoney(total)}`}
      </button>
      <span className="quiet">{stock > 0 ? `${stock} in stock` : 'Sold out'}</span>
      {error && <p role="alert">{reasonOf(error)} Trying again cannot order twice.</p>}
      {userErrors?.[0] && <p role="alert">{userErrors[0].message}</p>}
      {order && (
        <p role="status">
          Ordered for {formatMoney(order.total)}.
          {order.expiresAt &&
            ` It is held for you until ${new Date(order.expiresAt).toLocaleTimeString('en', { timeStyle: 'short' })}.`}
        </p>
      )}
    </form>
  )
}

function reasonOf(error: unknown): string {
  if (CombinedGraphQLErrors.is(error)) return error.message
  return ServerError.is(error) ? `The shop answered with the status ${error.statusCode}.` : 'No answer came.'
}
