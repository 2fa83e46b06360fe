const QUERY = `{
  products(filter: { inStock: true, minPrice: "0" }, sort: LIKES_DESC, first: 1) { nodes { id brand { id } } }
  promotions(first: 1) { nodes { id } }
  viewer { orders(first: 10) { nodes { id status } } }
}`

/** Values from the shop at hand for the variables that the tabs use. `ask` gives a query's data. */
export async function sampleValues(ask) {
  const { products, promotions, viewer } = (await ask(QUERY)) ?? {}
  return {
    productId: products?.nodes[0]?.id,
    brandId: products?.nodes[0]?.brand?.id,
    promotionId: promotions?.nodes[0]?.id,
    orderId: viewer?.orders.nodes.find(({ status }) => status === 'AWAITING_PAYMENT')?.id,
    idempotencyKey: `playground-${Date.now()}`,
    after: null,
  }
}

/** Whose token a tab asks for in its first line: "member", "staff" or none. */
export function roleOf(tab) {
  return /^# Needs a (member|staff)/.exec(tab)?.[1]
}
