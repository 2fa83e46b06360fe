import { describe, expect, it } from 'vitest'
import { globalId } from '../../src/graphql/relay/global-id.ts'
import { startInstance, startShop } from '../support/shop.ts'
import { buy, cancel, cartOf, place, refused, tally } from './support.ts'

const ADDRESS = {
  recipient: '김 "Ann" O\'Neil',
  line1: '1 Main St \\ 2',
  city: 'Seoul',
  postalCode: '04524',
  countryCode: 'kr',
}

describe('placing an order', () => {
  it('holds the stock, and counts two lines of one product together', async () => {
    const shop = await startShop({ ORDER_HOLD_SECONDS: '600' }, { now: () => Date.UTC(2027, 0, 1) })
    const mug = await shop.addProduct({ name: 'Mug', price: '9.90' })
    const pen = await shop.addProduct({ name: 'Pen', price: '0.05' })
    const { order } = await buy(shop.member('ann'), [pen, 1], [mug, 3], [pen, 2])
    expect(order).toMatchObject({
      status: 'AWAITING_PAYMENT',
      total: { amount: '29.85' },
      lines: [
        { name: 'Pen', quantity: 3, unitPrice: { amount: '0.05' }, product: { id: pen.id } },
        { name: 'Mug', quantity: 3, unitPrice: { amount: '9.90' }, product: { id: mug.id } },
      ],
      placedAt: '2027-01-01T00:00:00.000Z',
      expiresAt: '2027-01-01T00:10:00.000Z',
    })
    expect([await shop.stockOf(mug), await shop.stockOf(pen)]).toEqual([7, 7])
    expect(await buy(shop.member('ann'), [pen, 4], [pen, 4])).toMatchObject(
      refused('OUT_OF_STOCK', 'lines', 0, 'quantity'),
    )
  })

  it('keeps its names, prices and address after the product is edited and deleted', async () => {
    const shop = await startShop()
    const ann = shop.member('ann')
    const mug = await shop.addProduct({ name: 'Mug', price: '92233720368547758.07' })
    const { id } = (await place(ann, cartOf([mug], { shippingAddress: ADDRESS }))).order
    await shop.staff.mutate('updateProduct', { id: mug.id, name: 'Cup', price: '1' })
    await shop.staff.mutate('deleteProduct', { id: mug.id })
    const read = `query ($id: ID!) { order(id: $id) {
      total { amount } lines { name unitPrice { amount } product { id } }
      shippingAddress { recipient line1 line2 city postalCode countryCode phone } } }`
    expect(await ann.get(read, { id })).toEqual({
      total: { amount: '92233720368547758.07' },
      lines: [{ name: 'Mug', unitPrice: { amount: '92233720368547758.07' }, product: null }],
      shippingAddress: { ...ADDRESS, countryCode: 'KR', line2: null, phone: null },
    })
    expect((await cancel(ann, { id })).order.status).toBe('CANCELLED')
  })

  it('refuses bad input by its field, and changes nothing', async () => {
    const shop = await startShop()
    const mug = await shop.addProduct()
    const unpriced = await shop.addProduct({ price: null })
    const dear = await shop.addProduct({ price: '92233720368547758.07' })
    const deleted = await shop.addProduct()
    await shop.staff.mutate('deleteProduct', { id: deleted.id })
    const cases = [
      [cartOf([]), 'INVALID_INPUT', 'lines'],
      [cartOf(Array(101).fill(mug)), 'INVALID_INPUT', 'lines'],
      ...[0, -1, 2 ** 31 - 1].map((n) => [cartOf([mug, [mug, n]]), 'INVALID_INPUT', 'lines', 1, 'quantity']),
      [cartOf([mug, dear]), 'INVALID_INPUT', 'lines'],
      [cartOf([mug, mug, unpriced]), 'NOT_FOR_SALE', 'lines', 2, 'productId'],
      [cartOf([mug, deleted]), 'NOT_FOUND', 'lines', 1, 'productId'],
      [cartOf([mug, { id: globalId('Product', 999) }]), 'NOT_FOUND', 'lines', 1, 'productId'],
      [cartOf([mug, await shop.addBrand()]), 'INVALID_INPUT', 'lines', 1, 'productId'],
      [cartOf([mug, [await shop.addProduct(), 11]]), 'OUT_OF_STOCK', 'lines', 1, 'quantity'],
      [cartOf([mug], { expectedTotal: '9.99' }), 'PRICE_CHANGED', 'expectedTotal'],
      [cartOf([mug], { expectedTotal: '10.001' }), 'INVALID_INPUT', 'expectedTotal'],
      ...[' ', 'k'.repeat(256)].map((idempotencyKey) => [
        cartOf([mug], { idempotencyKey }),
        'INVALID_INPUT',
        'idempotencyKey',
      ]),
      [
        cartOf([mug], { shippingAddress: { ...ADDRESS, countryCode: 'Korea' } }),
        'INVALID_INPUT',
        'shippingAddress',
        'countryCode',
      ],
    ]
    for (const [input, ...refusal] of cases) {
      expect(await place(shop.member('ann'), input)).toEqual({ order: null, ...refused(...refusal) })
    }
    expect(await shop.stockOf(mug)).toBe(10)
    expect(await shop.inner.db.order.count()).toBe(0)
  })
})

describe('retrying an order', () => {
  it('gives the same order, however many arrive at once on two instances', async () => {
    const one = await startShop()
    const two = await startInstance(one.env)
    const input = cartOf([await one.addProduct({ stock: 1 })])
    const replies = await Promise.all(
      Array.from({ length: 40 }, (_, n) => place((n % 2 ? one : two).member('ann'), input)),
    )
    expect(tally(replies)).toEqual({ OK: 40 })
    for (const reply of replies) expect(reply).toEqual(replies[0])
    expect(await one.inner.db.order.count()).toBe(1)
  })

  it('lets one of several different carts have a key', async () => {
    const one = await startShop()
    const two = await startInstance(one.env)
    const products = await Promise.all(Array.from({ length: 10 }, () => one.addProduct()))
    const replies = await Promise.all(
      products.map((product, n) =>
        place((n % 2 ? one : two).member('ann'), cartOf([product], { idempotencyKey: 'k' })),
      ),
    )
    expect(tally(replies)).toEqual({ OK: 1, IDEMPOTENCY_KEY_REUSED: 9 })
    expect((await one.inner.db.product.aggregate({ _sum: { stock: true } }))._sum.stock).toBe(99)
  })

  it('compares what the input means, and keys exactly and for each member', async () => {
    const shop = await startShop()
    const [mug, pen] = [await shop.addProduct(), await shop.addProduct()]
    const order = (name, lines, rest = {}) =>
      place(shop.member(name), cartOf(lines, { idempotencyKey: 'k', expectedTotal: '30', ...rest }))
    const first = await order('ann', [[mug, 2], pen])
    await shop.staff.mutate('updateProduct', { id: mug.id, price: '11' })
    expect(await order('ann', [pen, mug, mug], { expectedTotal: '30.00', shippingAddress: null })).toEqual(
      first,
    )
    expect(await order('ann', [[mug, 2], pen], { shippingAddress: ADDRESS })).toMatchObject(
      refused('IDEMPOTENCY_KEY_REUSED', 'idempotencyKey'),
    )

    const others = [await order('bob', [[pen, 3]]), await order('ann', [[pen, 3]], { idempotencyKey: 'K' })]
    expect(new Set([first, ...others].map(({ order }) => order.id)).size).toBe(3)
  })

  it('frees the key of a refused order', async () => {
    const shop = await startShop()
    const mug = await shop.addProduct()
    const order = (quantity) => place(shop.member('ann'), cartOf([[mug, quantity]], { idempotencyKey: 'k' }))
    expect(tally([await order(11), await order(10)])).toEqual({ OUT_OF_STOCK: 1, OK: 1 })
  })
})
