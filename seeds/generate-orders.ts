import { settle, unsettle } from '../src/features/rankings/settle.ts'
import type { Shop } from '../src/platform/shop.ts'
import type { Transaction } from '../src/platform/write.ts'
import { Dice } from './large/dice.ts'
import { addPastOrders, inventOrder, requestKeyOf, waresOf } from './past-orders.ts'

const ORDERS_PER_COMMIT = 20_000
const HISTORY_MS = 365 * 86_400_000

/** Brings the seeded catalog's orders up to `count`, spread over the year that ends now, and ranks them. */
export async function generateOrders(
  shop: Shop,
  count: number,
  report: (done: number) => void,
): Promise<void> {
  const wares = await waresOf(shop.db)
  if (wares.length === 0)
    throw new Error('Orders need products with a price. Give --products or --books too.')
  const end = shop.now()

  async function addSome(tx: Transaction): Promise<number> {
    const done = await ordersSoFar(tx)
    report(done)
    const orders = Array.from({ length: Math.min(ORDERS_PER_COMMIT, count - done) }, (_, index) => {
      const number = done + index + 1
      return inventOrder(new Dice(number), wares, number, end - Math.round(HISTORY_MS * (1 - number / count)))
    })
    if (orders.length === 0) return 0
    await addPastOrders(tx, orders)
    await unsettle(tx)
    return orders.length
  }

  while ((await shop.write(addSome)) > 0);
  await settle(shop)
}

/** A key holds its order's number, so the highest one says where an interrupted run stopped. */
async function ordersSoFar({ db }: Transaction): Promise<number> {
  const last = await db.order.findFirst({
    where: { requestKey: { gt: requestKeyOf(0), lte: requestKeyOf(99_999_999) } },
    orderBy: { requestKey: 'desc' },
    select: { requestKey: true },
  })
  return Number(last?.requestKey.split(':')[1] ?? 0)
}
