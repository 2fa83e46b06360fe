import { describe, expect, it } from 'vitest'
import { startShop } from '../support/shop.ts'

const FIELDS =
  'product { id sku name description imageUrl price { amount currencyCode } stock brand { name } createdAt updatedAt }'
const PRODUCT = 'query ($id: ID!) { product(id: $id) { name price { amount } } }'
const BY_SKU = 'query ($sku: String!) { productBySku(sku: $sku) { id } }'
const refusal = (code, ...field) => [expect.objectContaining({ code, field: ['input', ...field] })]

describe('products', () => {
  it('returns what staff created, exactly', async () => {
    const shop = await startShop({}, { now: () => Date.parse('2027-03-01T09:00:00.123+09:00') })
    const brand = await shop.addBrand('Tern & Co')
    const text = {
      sku: '007',
      name: `'; -- "머그" \\ 🍵 ?`,
      description: 'line one\r\nline\ttwo\u0008',
      imageUrl: 'https://shop.example/mug.jpg',
    }
    const product = await shop.create(
      'createProduct',
      { ...text, price: '9.9', stock: 3, brandId: brand.id },
      FIELDS,
    )
    expect(product).toEqual({
      ...text,
      id: expect.any(String),
      price: { amount: '9.90', currencyCode: 'USD' },
      stock: 3,
      brand: { name: 'Tern & Co' },
      createdAt: '2027-03-01T00:00:00.123Z',
      updatedAt: '2027-03-01T00:00:00.123Z',
    })
  })

  it.each([
    ['USD', '92233720368547758.07', '92233720368547758.07'],
    ['USD', '0', '0.00'],
    ['KRW', '13500.00', '13500'],
    ['KWD', '1.005', '1.005'],
  ])('keeps %s %s to the last digit', async (CURRENCY, price, amount) => {
    const shop = await startShop({ CURRENCY })
    const { id } = await shop.addProduct({ price })
    expect((await shop.stranger.get(PRODUCT, { id })).price).toEqual({ amount })
    const filtered =
      'query ($price: Decimal) { products(filter: { minPrice: $price, maxPrice: $price }) { totalCount } }'
    expect(await shop.stranger.get(filtered, { price })).toEqual({ totalCount: 1 })
  })

  it('refuses bad input by its field, and stores nothing', async () => {
    const shop = await startShop()
    const brand = await shop.addBrand()
    await shop.staff.mutate('deleteBrand', { id: brand.id })
    const faults = {
      sku: ['', ' ', 'x'.repeat(256), 'a\0b'],
      name: ['  ', 'x'.repeat(1001), '\ud800'],
      price: ['-1', '9.999', '92233720368547758.08'],
      stock: [-1, 2_000_000_000],
      imageUrl: ['javascript:alert(1)', 'mug.jpg'],
      brandId: ['nonsense'],
    }
    const create = async (input) =>
      (await shop.staff.mutate('createProduct', { sku: 'A', name: 'Mug', ...input })).userErrors
    for (const [field, values] of Object.entries(faults)) {
      for (const value of values)
        expect(await create({ [field]: value })).toEqual(refusal('INVALID_INPUT', field))
    }
    expect(await create({ brandId: brand.id })).toEqual(refusal('NOT_FOUND', 'brandId'))
    expect(await shop.stranger.get('{ products { totalCount } }')).toEqual({ totalCount: 0 })
  })

  it('compares SKUs exactly, and gives one to only one of many simultaneous takers', async () => {
    const shop = await startShop()
    const ids = []
    for (const sku of ['mug', 'MUG', 'mug ']) ids.push((await shop.addProduct({ sku })).id)
    expect(await shop.stranger.get(BY_SKU, { sku: 'mug ' })).toEqual({ id: ids[2] })

    const replies = await Promise.all(
      Array.from({ length: 12 }, () => shop.staff.mutate('createProduct', { sku: 'cup', name: 'Cup' })),
    )
    expect(replies.flatMap(({ userErrors }) => userErrors.map(({ code }) => code))).toEqual(
      Array(11).fill('ALREADY_EXISTS'),
    )
  })

  it('leaves omitted fields alone and clears null ones', async () => {
    const shop = await startShop()
    const brand = await shop.addBrand('Tern')
    const { id } = await shop.addProduct({ description: 'Blue', brandId: brand.id })
    const product = await shop.create('updateProduct', { id, price: null, name: 'Cup' }, FIELDS)
    expect(product).toMatchObject({ name: 'Cup', price: null, description: 'Blue', brand: { name: 'Tern' } })
    expect(product.updatedAt > product.createdAt).toBe(true)
    expect((await shop.staff.mutate('updateProduct', { id, name: null })).userErrors).toEqual(
      refusal('INVALID_INPUT', 'name'),
    )
  })

  it('never lets simultaneous adjustments take stock below zero', async () => {
    const shop = await startShop()
    const product = await shop.addProduct({ stock: 10 })
    const take = () => shop.staff.mutate('adjustStock', { productId: product.id, delta: -3 })
    const replies = await Promise.all(Array.from({ length: 8 }, take))
    expect(replies.flatMap(({ userErrors }) => userErrors.map(({ code }) => code))).toEqual(
      Array(5).fill('OUT_OF_STOCK'),
    )
    expect(await shop.stockOf(product)).toBe(1)
  })

  it('hides a deleted product everywhere and frees its SKU', async () => {
    const shop = await startShop()
    const { id, sku } = await shop.addProduct()
    await shop.member('ann').mutate('likeProduct', { productId: id })
    const everywhere = `query ($id: ID!, $sku: String!) {
      product(id: $id) { id } node(id: $id) { id } productBySku(sku: $sku) { id }
      products { totalCount } viewer { likedProducts { totalCount } } }`
    expect((await shop.member('ann').send(everywhere, { id, sku })).data.node).toEqual({ id })

    expect(await shop.staff.mutate('deleteProduct', { id }, 'deletedId')).toEqual({
      deletedId: id,
      userErrors: [],
    })
    expect((await shop.member('ann').send(everywhere, { id, sku })).data).toEqual({
      product: null,
      node: null,
      productBySku: null,
      products: { totalCount: 0 },
      viewer: { likedProducts: { totalCount: 0 } },
    })
    expect((await shop.staff.mutate('deleteProduct', { id })).userErrors).toEqual(refusal('NOT_FOUND', 'id'))
    expect((await shop.addProduct({ sku })).id).not.toBe(id)
  })
})

describe('brands', () => {
  it('are unique whatever the letter case', async () => {
    const shop = await startShop()
    await shop.addBrand('Tern Press')
    const { id } = await shop.addBrand('Other')
    expect((await shop.staff.mutate('createBrand', { name: ' TERN  press' })).userErrors).toEqual(
      refusal('ALREADY_EXISTS', 'name'),
    )
    expect((await shop.staff.mutate('updateBrand', { id, name: 'tern press' })).userErrors).toEqual(
      refusal('ALREADY_EXISTS', 'name'),
    )
    expect(await shop.create('updateBrand', { id, name: 'OTHER' }, 'brand { name }')).toEqual({
      name: 'OTHER',
    })
    expect(await shop.stranger.get('{ brands { nodes { name } } }')).toEqual({
      nodes: [{ name: 'Tern Press' }, { name: 'OTHER' }],
    })
  })

  it('can be deleted only once their products are', async () => {
    const shop = await startShop()
    const { id } = await shop.addBrand()
    const product = await shop.addProduct({ brandId: id })
    expect((await shop.staff.mutate('deleteBrand', { id })).userErrors).toEqual(refusal('IN_USE', 'id'))
    await shop.staff.mutate('deleteProduct', { id: product.id })
    expect((await shop.staff.mutate('deleteBrand', { id })).userErrors).toEqual([])
    expect(await shop.stranger.get('query ($id: ID!) { brand(id: $id) { id } }', { id })).toBeNull()
  })
})
