import { randomUUID } from 'node:crypto'
import { expect } from 'vitest'

export const ORDER = `id status total { amount } lines { name quantity unitPrice { amount } product { id } }
  paymentReference trackingNumber placedAt expiresAt paidAt`

/** The input that orders `[product, quantity]` lines, or one unit of a bare product. */
export function cartOf(lines, rest = {}) {
  const toLine = ([product, quantity = 1]) => ({ productId: product.id, quantity })
  return { idempotencyKey: randomUUID(), lines: lines.map((line) => toLine([line].flat())), ...rest }
}

export const place = (client, input) => client.mutate('placeOrder', input, `order { ${ORDER} }`)

export const buy = (client, ...lines) => place(client, cartOf(lines))

export const cancel = (client, { id }) => client.mutate('cancelOrder', { id }, `order { ${ORDER} }`)

export const pay = (client, { id, total }, rest = {}) =>
  client.mutate(
    'markOrderPaid',
    { id, paymentReference: `pay-${id}`, amount: total.amount, ...rest },
    `order { ${ORDER} }`,
  )

export const fulfill = (client, { id }, rest = {}) =>
  client.mutate('fulfillOrder', { id, ...rest }, `order { ${ORDER} }`)

/** How many replies had each refusal, and how many none. */
export function tally(replies) {
  const counts = {}
  for (const { userErrors } of replies) {
    const outcome = userErrors[0]?.code ?? 'OK'
    counts[outcome] = (counts[outcome] ?? 0) + 1
  }
  return counts
}

export const refused = (code, ...field) => ({
  userErrors: [{ code, message: expect.any(String), field: ['input', ...field.map(String)] }],
})
