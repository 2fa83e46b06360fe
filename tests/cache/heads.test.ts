import { describe, expect, it } from 'vitest'
import { fillCatalog, idsOf, ordered, PAGE } from '../support/catalog.ts'
import { startInstance, startShop } from '../support/shop.ts'

const pageAfter = async (shop, { price, rowId }, first = 20) => {
  const after = `Product.PRICE_ASC~${price * 100}~${rowId}`
  return idsOf((await shop.stranger.get(PAGE, { sort: 'PRICE_ASC', after, first })).nodes)
}

describe("a list's head", () => {
  it('fails no page when it cannot grow, and grows later', async () => {
    let isFailing = true
    const timeout = new Error('Interrupted', { cause: { originalCode: '1969' } })
    const observeStatement = ({ sql, args }, run) =>
      isFailing && sql.includes('sortKey') && args.includes(512) ? Promise.reject(timeout) : run()
    const shop = await startShop({ LOG_LEVEL: 'silent' }, { observeStatement })
    const products = ordered(await fillCatalog(shop, 300), 'PRICE_ASC')
    for (let at = 0; at < 4; at++) {
      isFailing = at < 2
      expect(await pageAfter(shop, products[at])).toEqual(idsOf(products.slice(at + 1, at + 21)))
    }
    const statements = await shop.statements(() => pageAfter(shop, products[100]))
    expect(statements.filter(({ sql }) => sql.includes('sortKey'))).toEqual([])
  })

  it('shows an item once that another instance moved while it grew', async () => {
    const writer = await startShop()
    const products = ordered(await fillCatalog(writer, 300), 'PRICE_ASC')
    let pollsWaitFor = Promise.resolve()
    const observeStatement = async ({ sql }, run) => {
      if (sql.includes('FROM changes')) await pollsWaitFor
      return run()
    }
    const reader = await startInstance(writer.env, { observeStatement })
    // The head ends with the 128th product, and the third page beyond it makes it grow.
    await reader.stranger.get(PAGE, { sort: 'PRICE_ASC' })
    for (const at of [200, 201]) await pageAfter(reader, products[at])

    let release
    pollsWaitFor = new Promise((resolve) => (release = resolve))
    try {
      const moved = products[126]
      await writer.create('updateProduct', { id: moved.id, price: String(moved.price + 1) }, '')
      await pageAfter(reader, products[202])
      expect(new Set(await pageAfter(reader, products[120], 100)).size).toBe(100)
    } finally {
      release()
    }
  })
})
