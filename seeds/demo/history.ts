import { setLike } from '../../src/features/likes/set-like.ts'
import { addSales } from '../../src/features/rankings/count-sales.ts'
import type { Shop } from '../../src/platform/shop.ts'
import { Dice } from '../large/dice.ts'
import { addPastOrders, inventOrder, waresOf } from '../past-orders.ts'

const ORDERS = 600
const LIKES = 400
/** Long enough to hold all of the last finished year. */
const HISTORY_MS = 2 * 366 * 86_400_000

/** Gives every ranking of the demo something to show. */
export async function addDemoHistory(shop: Shop): Promise<void> {
  const dice = new Dice(2)
  const wares = await waresOf(shop.db)
  await shop.write(async (tx) => {
    // Ever closer together, so that today and yesterday have dozens of orders, as a year has.
    const orders = Array.from({ length: ORDERS }, (_, index) => {
      const age = Math.round(HISTORY_MS * (1 - (index + 1) / ORDERS) ** 4)
      return inventOrder(dice, wares, index + 1, tx.now - age)
    })
    await addPastOrders(tx, orders)
    const kept = orders.filter(({ status }) => status === 'FULFILLED')
    await addSales(
      tx,
      kept.map((order) => ({ ...order, sign: 1 })),
    )
  })

  const fans = Array.from({ length: LIKES }, (_, index) => `buyer-${index + 1}`)
  await Promise.all(
    fans.map((memberId) =>
      setLike(shop, { memberId, productId: dice.pickSkewed(wares).productId, liked: true }),
    ),
  )
}
