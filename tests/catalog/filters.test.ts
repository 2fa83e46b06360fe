import { describe, expect, it } from 'vitest'
import { FEW_MATCHES } from '../../src/features/catalog/product-indexes.ts'
import { importText } from '../files/support.ts'
import { buy, cancel } from '../orders/support.ts'
import { fillCatalog, idsOf, ordered, PAGE, SORTS } from '../support/catalog.ts'
import { onMysql, startShop } from '../support/shop.ts'

const COUNT = `query ($sort: ProductSort! = LATEST, $filter: ProductFilter) {
  products(first: 0, sort: $sort, filter: $filter) { totalCount }
}`

/** One brand, in which more are in stock and have a price than would be sorted. */
async function largeShop() {
  const shop = await startShop({ CACHE_MB: '0' })
  const products = await fillCatalog(shop, FEW_MATCHES * 1.6, 1)
  return { shop, products, brandId: products[0].brandId }
}

/** How the database runs the first of the statements that names this column. */
async function planOf(shop, statements, column) {
  const { sql, args } = statements.find(({ sql }) => sql.includes(column))
  const explain = onMysql() ? 'EXPLAIN FORMAT=JSON' : 'EXPLAIN QUERY PLAN'
  const steps = await shop.inner.db.$queryRawUnsafe(
    `${explain} ${sql}`,
    ...args.map((arg) => (String(arg).startsWith('[') ? arg : BigInt(arg))),
  )
  return steps.flatMap(Object.values).join(' ')
}

describe('product filters', () => {
  it('follow the stock through a sale, a cancel, a delivery and an import', async () => {
    const shop = await startShop()
    const mug = await shop.addProduct({ sku: 'mug', price: '5', stock: 2 })
    const isListed = async (inStock) =>
      (await shop.stranger.get(PAGE, { filter: { inStock } })).nodes.length > 0
    const expectInStock = async (inStock) =>
      expect([await isListed(true), await isListed(false)]).toEqual([inStock, !inStock])

    await buy(shop.member('ada'), mug)
    await expectInStock(true)
    const { order } = await buy(shop.member('ada'), mug)
    await expectInStock(false)
    await cancel(shop.member('ada'), order)
    await expectInStock(true)
    await shop.staff.mutate('adjustStock', { productId: mug.id, delta: -1 })
    await expectInStock(false)
    for (const stock of [3, 0]) {
      await importText(shop, `sku,name,stock\nmug,Mug,${stock}`, { setStock: true })
      await expectInStock(stock > 0)
    }
  })

  it('give the same pages and counts whether they match much or little', async () => {
    const { shop, products, brandId } = await largeShop()
    const filters = [{ inStock: true }, { inStock: false }, { minPrice: 1 }, { minPrice: 5, maxPrice: 6 }]
    for (const filter of [...filters, ...filters.map((filter) => ({ ...filter, brandId }))]) {
      for (const sort of SORTS) {
        const expected = idsOf(ordered(products, sort, filter))
        const page = (args) => shop.stranger.get(PAGE, { sort, filter, ...args })
        const [head, tail] = [await page({ first: 5 }), await page({ last: 5 })]
        const second = await page({ first: 5, after: head.pageInfo.endCursor })
        const lastButOne = await page({ last: 5, before: tail.pageInfo.startCursor })
        expect(idsOf([head, second, lastButOne, tail].flatMap(({ nodes }) => nodes))).toEqual([
          ...expected.slice(0, 10),
          ...expected.slice(-10),
        ])
        expect(await shop.stranger.get(COUNT, { sort, filter })).toEqual({ totalCount: expected.length })
      }
    }
  })

  it("read few matches from the filter's index and many from the sort's, and never a row", async () => {
    const { shop, brandId } = await largeShop()
    for (const [sort, filter, index] of [
      ['LATEST', { minPrice: 99 }, 'stock'],
      ['LATEST', { minPrice: 1, inStock: true }, 'updated_at'],
      ['LIKES_DESC', { inStock: false }, 'stock'],
      ['LIKES_DESC', { minPrice: 1, inStock: true }, 'like_count'],
      ['PRICE_ASC', { inStock: true }, 'stock'],
      ['PRICE_ASC', { brandId, inStock: false }, 'stock'],
      ['PRICE_ASC', { brandId, inStock: true }, 'brand_price'],
      ['LIKES_DESC', { brandId, minPrice: 12 }, 'brand_price'],
      ['LATEST', { brandId, minPrice: 1, inStock: true }, 'brand_updated_at'],
    ]) {
      const statements = await shop.statements(() => shop.stranger.get(PAGE, { sort, filter }))
      expect(await planOf(shop, statements, 'sortKey')).toMatch(
        new RegExp(
          onMysql()
            ? `"key": "products_by_${index}".*"using_index": true`
            : `COVERING INDEX products_by_${index}\\b`,
          's',
        ),
      )
    }
  })

  it("leave a page's rows to the primary key", async () => {
    const shop = await startShop({ CACHE_MB: '0' })
    await fillCatalog(shop, 500)
    const statements = await shop.statements(() => shop.stranger.get(PAGE))
    expect(await planOf(shop, statements, 'image_url')).toMatch(/"key": "PRIMARY"|USING INTEGER PRIMARY KEY/)
  })

  it('keep to their prices after a cursor from outside them', async () => {
    const shop = await startShop()
    const products = await fillCatalog(shop, 40)
    const filter = { minPrice: 4, maxPrice: 8 }
    for (const sort of ['PRICE_ASC', 'PRICE_DESC']) {
      const { edges } = await shop.stranger.get(PAGE, { sort, first: 100 })
      const after = async ({ cursor }) =>
        idsOf((await shop.stranger.get(PAGE, { sort, filter, after: cursor })).nodes)
      expect(await after(edges[0])).toEqual(idsOf(ordered(products, sort, filter)))
      expect(await after(edges.at(-2))).toEqual([])
    }
  })
})

describe('totalCount', () => {
  it('is not counted again after a like, nor for another sort', async () => {
    const shop = await startShop()
    const [{ id }] = await fillCatalog(shop, 5)
    const counts = async (sort) =>
      (await shop.statements(() => shop.stranger.get(COUNT, { sort }))).filter(({ sql }) =>
        /COUNT\(/.test(sql),
      )
    expect(await counts('LIKES_DESC')).toHaveLength(1)
    await shop.member('ada').mutate('likeProduct', { productId: id })
    expect([await counts('LIKES_DESC'), await counts('LATEST')]).toEqual([[], []])
  })

  it('follows every change that adds to a list or takes from it', async () => {
    const shop = await startShop()
    const { id: brandId } = await shop.addBrand()
    const filters = [{}, { brandId }, { minPrice: 5 }, { inStock: true }]
    const counts = () =>
      Promise.all(filters.map(async (filter) => (await shop.stranger.get(COUNT, { filter })).totalCount))
    expect(await counts()).toEqual([0, 0, 0, 0])
    const { id } = await shop.addProduct({ price: '1', stock: 0 })
    expect(await counts()).toEqual([1, 0, 0, 0])
    await shop.staff.mutate('updateProduct', { id, brandId })
    expect(await counts()).toEqual([1, 1, 0, 0])
    await shop.staff.mutate('updateProduct', { id, price: '5' })
    expect(await counts()).toEqual([1, 1, 1, 0])
    await shop.staff.mutate('adjustStock', { productId: id, delta: 1 })
    expect(await counts()).toEqual([1, 1, 1, 1])
    await shop.staff.mutate('deleteProduct', { id })
    expect(await counts()).toEqual([0, 0, 0, 0])
  })
})
