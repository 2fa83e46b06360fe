// A page can be had in two ways: walk the sort's index until it is full, or sort all that the rarest
// condition allows. The first is quick for what is common and the second for what is rare. Both get
// the same budget, which grows until one of them finishes, so no statistics have to be right.
import { setImmediate } from 'node:timers/promises'
import { comparePositions, type Position } from '../../../graphql/relay/cursor.ts'
import { join, sql, type Sql } from '../../../platform/database/sql.ts'
import { perShop, type Shop } from '../../../platform/shop.ts'
import type { SearchIndex } from '../search.ts'
import { readPacked } from './packed.ts'
import { Plans, type Source } from './plans.ts'

/** In documents read. */
const FIRST_BUDGET = 256
const GROWTH = 4
const UNLIMITED = 2 ** 31 - 1

export const databaseIndex = perShop((shop): SearchIndex => ({
  async scan(search, stretch) {
    const plans = await Plans.of(shop, search)
    const inOrder = plans.inOrder(stretch)
    if (plans.needsNoCheck) return readPositions(shop, inOrder.select(stretch.limit), stretch.descending)

    for (let budget = FIRST_BUDGET; ; budget *= GROWTH) {
      const smallest = await smallestOf(shop, [inOrder, ...plans.unordered()], budget)
      if (smallest && smallest !== inOrder) {
        return readPositions(shop, plans.sorted(smallest, UNLIMITED, stretch), stretch.descending)
      }
      const results = plans.results(inOrder, smallest ? UNLIMITED : budget * inOrder.stride)
      const walk = sql`SELECT sortKey, sortId ${results} LIMIT ${stretch.limit}`
      const page = await readPositions(shop, walk, stretch.descending)
      if (smallest || page.length === stretch.limit) return page
      // SQLite's statements hold the event loop.
      await setImmediate()
    }
  },

  async count(search) {
    const plans = await Plans.of(shop, { ...search, order: 'obscurity' })
    const whole = plans.inOrder({ from: null, descending: false, limit: 0 })
    let smallest = plans.unordered().length === 0 ? whole : undefined
    for (let budget = FIRST_BUDGET; !smallest; budget *= GROWTH) {
      smallest = await smallestOf(shop, [whole, ...plans.unordered()], budget)
    }
    const rows = plans.needsNoCheck
      ? sql`FROM (${whole.select(UNLIMITED)}) AS entry`
      : plans.results(smallest, UNLIMITED)
    const [row] = await shop.db.$queryRaw<{ count: bigint }[]>`SELECT COUNT(*) AS count ${rows}`
    return Number(row!.count)
  },
}))

/** The cheapest source to read to its end, if the budget allows that for any. */
async function smallestOf(
  { db, dialect }: Shop,
  sources: Source[],
  budget: number,
): Promise<Source | undefined> {
  const counts = sources.map(
    (source) => sql`SELECT COUNT(*) AS entries FROM (${source.select(budget * source.stride)}) AS entry`,
  )
  const rows = await readPacked<[number]>(db, dialect, 'entries', join(counts, ' UNION ALL '))
  const costs = rows.map(([entries], index) => entries / sources[index]!.stride)
  const least = Math.min(...costs)
  return least < budget ? sources[costs.indexOf(least)] : undefined
}

async function readPositions({ db, dialect }: Shop, select: Sql, descending: boolean): Promise<Position[]> {
  const rows = await readPacked<[string, number]>(db, dialect, 'CAST(sortKey AS CHAR), sortId', select)
  const positions = rows.map(([key, id]) => ({ key: BigInt(key), id }))
  return positions.sort((a, b) => (descending ? comparePositions(b, a) : comparePositions(a, b)))
}
