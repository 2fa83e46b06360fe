import { join, sql, type Sql } from '../../platform/database/sql.ts'
import { Job, ScheduledJob } from '../../platform/jobs/job.ts'
import type { Shop } from '../../platform/shop.ts'
import type { Transaction } from '../../platform/write.ts'
import { lastProductId } from '../catalog/add-products.ts'
import { COUNTED_STATUSES } from './count-sales.ts'
import { addDays, periodsOver, timesOf, type Period } from './periods.ts'
import { salesTag } from './ranking.tags.ts'
import { thenJoin } from './scores.ts'
import { addTo } from './tally.ts'

/** A longer period is added up in steps, so that no transaction keeps other writes waiting. */
const PRODUCTS_PER_STEP = 5000

/** Each longer period is the sum of these, and is settled after them. */
const PARTS = [
  ['WEEK', 'DAY'],
  ['MONTH', 'DAY'],
  ['YEAR', 'MONTH'],
] as const

export const settleNightly = new ScheduledJob({
  name: 'settle-rankings',
  description: 'recount the bestsellers from the orders, for the days since the last run',
  cron: '0 2 * * *',
  run: settle,
})

export const settleAfterMove = new Job<null>({
  name: 'recount-rankings',
  run: (shop, _payload, signal) => settle(shop, signal),
})

/** The counts are by the days of one zone. In another, all of history has to be counted again. */
export async function noticeTimeZone(tx: Transaction): Promise<void> {
  const { zone } = tx.shop.calendar
  await tx.db.$executeRaw`${tx.shop.dialect.insertIgnore} settlement (id, zone) VALUES (1, ${zone})`
  const moved = await tx.db
    .$executeRaw`UPDATE settlement SET zone = ${zone}, settled_to = NULL WHERE zone <> ${zone}`
  if (moved > 0) await settleAfterMove.enqueue(tx, [null])
}

/** For orders that were written without their events, as generated ones are. */
export async function unsettle(tx: Transaction): Promise<void> {
  await tx.db.$executeRaw`UPDATE settlement SET settled_to = NULL`
}

export async function settle(shop: Shop, signal?: AbortSignal): Promise<void> {
  const step = (work: (tx: Transaction) => Promise<unknown>): Promise<unknown> => {
    signal?.throwIfAborted()
    return shop.write(async (tx) => {
      // Two instances that made the same correction at once would make it twice.
      await tx.db.$queryRaw`SELECT id FROM settlement ${shop.dialect.forUpdate}`
      return work(tx)
    })
  }

  await shop.write(noticeTimeZone)
  const today = shop.calendar.dayAt(shop.now()).date
  const days = await unsettledDays(shop, today)
  for (const day of periodsOver('DAY', days)) await step((tx) => recountDay(tx, day))

  const { corrected } = await shop.db.settlement.findFirstOrThrow()
  const lastId = await lastProductId(shop)
  for (const [kind, partKind] of PARTS) {
    for (const period of periodsOver(kind, days).filter(({ to }) => corrected || to < today)) {
      const parts = periodsOver(partKind, period)
      for (let id = 0; id < lastId; id += PRODUCTS_PER_STEP) await step((tx) => addUp(tx, period, parts, id))
    }
  }
  const data = { settledTo: addDays(today, -1), corrected: 0 }
  await step((tx) => tx.db.settlement.updateMany({ where: { zone: shop.calendar.zone }, data }))
}

/** Yesterday at least. A full recount has a margin for what another time zone's days left behind. */
async function unsettledDays({ db, calendar }: Shop, today: string): Promise<{ from: string; to: string }> {
  const yesterday = addDays(today, -1)
  const { settledTo } = await db.settlement.findFirstOrThrow()
  if (settledTo) return { from: settledTo < yesterday ? addDays(settledTo, 1) : yesterday, to: yesterday }
  const [first] = await db.$queryRaw<{ paidAt: bigint | null }[]>`SELECT MIN(paid_at) AS paidAt FROM orders`
  const firstDay = first?.paidAt ? calendar.dayAt(Number(first.paidAt)).date : today
  return { from: addDays(firstDay, -2), to: addDays(today, 2) }
}

async function recountDay(tx: Transaction, day: Period): Promise<void> {
  const { dialect, calendar } = tx.shop
  const { startsAt, endsAt } = timesOf(day, calendar)
  const paid = sql`
    SELECT product_id, quantity AS units
    FROM ${dialect.indexed('orders', 'orders_by_paid_at')} ${thenJoin(dialect)} order_lines ON order_id = orders.id
    WHERE paid_at >= ${startsAt} AND paid_at < ${endsAt} AND status IN (${join(COUNTED_STATUSES)})`
  if (await correct(tx, day, paid, sql`1 = 1`)) await tx.db.settlement.updateMany({ data: { corrected: 1 } })
}

function addUp(tx: Transaction, period: Period, parts: Period[], afterId: number): Promise<boolean> {
  const some = sql`product_id > ${afterId} AND product_id <= ${afterId + PRODUCTS_PER_STEP}`
  const keys = join(parts.map(({ key }) => key))
  return correct(
    tx,
    period,
    sql`SELECT product_id, amount AS units FROM sales WHERE period IN (${keys}) AND ${some}`,
    some,
  )
}

/**
 * Adds the difference between the truth and what is stored. One statement reads both at one moment, and
 * a payment or a cancel moves both alike, so neither has to wait for the other.
 */
async function correct(tx: Transaction, period: Period, truth: Sql, products: Sql): Promise<boolean> {
  const differences = sql`(period, product_id, amount)
    SELECT * FROM (
      SELECT ${period.key} AS of_period, product_id AS of_product, SUM(units) AS difference
      FROM (${truth} UNION ALL SELECT product_id, -amount FROM sales WHERE period = ${period.key} AND ${products}) AS sides
      GROUP BY product_id
    ) AS differences WHERE difference <> 0`
  const changed = await tx.db.$executeRaw(addTo(tx.shop.dialect, 'sales', differences))
  if (changed > 0) tx.touch(salesTag(period))
  return changed > 0
}
