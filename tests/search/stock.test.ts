import { writeFileSync } from 'node:fs'
import { describe, expect, it } from 'vitest'
import { buy, cancel } from '../orders/support.ts'
import { shelfgate, startShop } from '../support/shop.ts'
import { shelve, titles } from './shelf.ts'

const byStock = (shop) =>
  Promise.all([true, false].map((inStock) => titles(shop, 'tides', { filter: { inStock } })))

describe('a filter on stock', () => {
  it('follows the sale of the last unit and its return, and no other sale writes to search', async () => {
    const shop = await startShop()
    const { product } = await shop.addBook({ title: 'Tides', price: '10', stock: 2 })
    const ann = shop.member('ann')
    const statements = await shop.statements(() => buy(ann, product))
    expect(statements.filter(({ sql }) => sql.includes('search_'))).toEqual([])
    expect(await byStock(shop)).toEqual([['Tides'], []])
    const { order } = await buy(ann, product)
    expect(await byStock(shop)).toEqual([[], ['Tides']])
    await cancel(ann, order)
    expect(await byStock(shop)).toEqual([['Tides'], []])
  })

  it('follows an imported count', async () => {
    const shop = await startShop()
    await shelve(shop, [
      { sku: 'high', title: 'High tides', stock: 0 },
      { sku: 'low', title: 'Low tides', stock: 3 },
    ])
    expect(await byStock(shop)).toEqual([['Low tides'], ['High tides']])
    writeFileSync(`${shop.env.DATA_DIR}/count.csv`, 'sku,stock\nhigh,4\nlow,0\n')
    expect((await shelfgate(['import', 'count.csv', '--set-stock'], shop.env)).status).toBe(0)
    await expect.poll(() => byStock(shop), { timeout: 10_000 }).toEqual([['High tides'], ['Low tides']])
  })

  it.each([true, false])(
    'reads no further in a longer list when one book has inStock: %s',
    async (inStock) => {
      const shop = await startShop()
      await shelve(shop, [{ title: 'Last tides', stock: Number(inStock) }])
      async function statementsAfterAdding(count) {
        await shelve(shop, Array(count).fill({ title: 'Tides', stock: Number(!inStock), popularity: 1 }))
        const statements = await shop.statements(async () => {
          for (const query of ['tides', null]) {
            expect(await titles(shop, query, { filter: { inStock } })).toEqual(['Last tides'])
          }
        })
        return statements.filter(({ sql }) => sql.includes('search_')).length
      }
      // Each statement of a walk reads four times as far as the one before.
      expect(await statementsAfterAdding(300)).toBe(await statementsAfterAdding(1100))
    },
  )
})
