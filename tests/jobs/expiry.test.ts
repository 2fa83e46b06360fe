import { describe, expect, it } from 'vitest'
import { expireOrders } from '../../src/features/orders/expire-orders.ts'
import { buy, cancel, pay } from '../orders/support.ts'
import { startInstance, startShop } from '../support/shop.ts'
import { startReceiver } from '../webhooks/receiver.ts'
import { clockAt, eventually, HOUR, jobsAtRest, SECOND } from './clock.ts'

const statusOf = async (shop, { id }) =>
  (await shop.staff.get('query ($id: ID!) { order(id: $id) { status } }', { id })).status

describe('an unpaid order', () => {
  it('expires within 10 s of its time and not before, and returns its stock once', async () => {
    const clock = clockAt('2027-03-01T12:00:00Z')
    const shop = await startShop({}, clock)
    await startInstance(shop.env, clock)
    const mug = await shop.addProduct({ stock: 10 })
    const { order } = await buy(shop.member('ada'), [mug, 3])
    await pay(shop.staff, (await buy(shop.member('bo'), mug)).order)

    for (const [step, status, stock] of [
      [HOUR - 1, 'AWAITING_PAYMENT', 6],
      [9 * SECOND, 'EXPIRED', 9],
      [HOUR, 'EXPIRED', 9],
    ]) {
      clock.advance(step)
      await jobsAtRest(shop)
      await eventually(() => statusOf(shop, order)).toBe(status)
      expect(await shop.stockOf(mug)).toBe(stock)
    }
    expect((await pay(shop.staff, order)).userErrors).toMatchObject([{ code: 'INVALID_ORDER_STATE' }])
  })

  it('lets requests in while a backlog expires', async () => {
    const shop = await startShop({}, clockAt('2027-03-01T12:00:00Z'))
    const mug = await shop.addProduct({ stock: 60 })
    await Promise.all(shop.members(60).map((member) => buy(member, mug)))
    let hadTurn = false
    setImmediate(() => (hadTurn = true))
    await expireOrders({ ...shop.inner, now: () => shop.inner.now() + HOUR })
    expect(hadTurn).toBe(true)
    expect(await shop.stockOf(mug)).toBe(60)
  })

  it('has one winner when its expiry races a payment or a cancel', async () => {
    const receiver = await startReceiver()
    // This instance's clock stands still, so it goes on taking payments while the other one expires.
    const shop = await startShop(receiver.settings, clockAt('2027-03-01T12:00:00Z'))
    const mug = await shop.addProduct({ stock: 120 })
    const orders = await Promise.all(shop.members(120).map(async (member) => (await buy(member, mug)).order))
    await jobsAtRest(shop)

    const move = (order, index) => [pay, cancel][index % 2](shop.staff, order)
    let racing
    const late = await startInstance(shop.env, {
      ...clockAt('2027-03-01T14:00:00Z'),
      // The sweep has chosen its orders, and has yet to lock them.
      async observeStatement({ sql }, run) {
        const rows = await run()
        if (!racing && sql.includes('orders_by_expires_at')) {
          const early = move(orders[0], 0)
          racing = early.then(() => Promise.all(orders.slice(0, 100).map(move)))
          await early
        }
        return rows
      },
    })
    await jobsAtRest(late)
    const replies = await racing
    await jobsAtRest(late)

    const endings = orders.map((order, index) => replies[index]?.order?.status ?? 'EXPIRED')
    expect(endings[0]).toBe('PAID')
    const heardOf = ({ id }) =>
      receiver
        .events()
        .filter(({ data }) => data.id === id && data.previousStatus)
        .map(({ data }) => data.status)
    expect(orders.map(heardOf)).toEqual(endings.map((status) => [status]))
    await eventually(() => shop.stockOf(mug)).toBe(endings.filter((status) => status !== 'PAID').length)
  })
})
