// A page can be had in two ways: walk the sort's index until it is full, or sort all that the rarest
// condition allows. The first is quick for what is common and the second for what is rare. Both get
// the same budget, which grows until one of them finishes, so no statistics have to be right.
import { setImmediate } from 'node:timers/promises'
import { comparePositions, type Position } from '../../../graphql/relay/cursor.ts'
import { readPacked } from '../../../platform/database/read-packed.ts'
import { join, raw, sql, type Sql } from '../../../platform/database/sql.ts'
import { perShop, type Shop } from '../../../platform/shop.ts'
import type { SearchIndex } from '../search.ts'
import { Plans, type Source } from './plans.ts'

/** In documents read. */
const FIRST_BUDGET = 256
const GROWTH = 4
const UNLIMITED = 2 ** 31 - 1
/** No product has this id. */
const VERDICT_ID = 0

export const databaseIndex = perShop((shop): SearchIndex => ({
  async scan(search, stretch) {
    const read = (select: Sql): Promise<Position[]> => readPositions(shop, select, stretch.descending)
    const plans = await Plans.of(shop, search)
    const inOrder = plans.inOrder(stretch)
    if (plans.needsNoCheck) return read(inOrder.select(stretch.limit))

    const others = plans.unordered()
    // Most words are rare, and a walk along a sort would not meet them.
    let small = plans.followsPostings ? undefined : await smallAmong(shop, others, FIRST_BUDGET)
    for (let budget = FIRST_BUDGET; !small; budget *= GROWTH) {
      // The verdict is worked out only when the walk leaves room for it.
      const verdict = firstThatEnds([[inOrder, budget], ...withBudget(others, budget * GROWTH)])
      const found = await read(sql`
        SELECT sortKey, sortId ${plans.results(inOrder, budget * inOrder.stride)}
        UNION ALL SELECT ${verdict}, ${raw(String(VERDICT_ID))} LIMIT ${stretch.limit}`)
      const ended = Number(found.find(({ id }) => id === VERDICT_ID)?.key ?? 0)
      if (ended === 0) return found.filter(({ id }) => id !== VERDICT_ID)
      small = others[ended - 1]
      // SQLite's statements hold the event loop.
      await setImmediate()
    }
    return read(plans.sorted(small, UNLIMITED, stretch))
  },

  async count(search) {
    const plans = await Plans.of(shop, { ...search, order: 'obscurity' })
    const whole = plans.inOrder({ from: null, descending: false, limit: 0 })
    const others = plans.unordered()
    let small = others.length === 0 ? whole : undefined
    for (let budget = FIRST_BUDGET; !small; budget *= GROWTH) {
      small = await smallAmong(shop, [whole, ...others], budget)
    }
    const rows = plans.needsNoCheck
      ? sql`FROM (${whole.select(UNLIMITED)}) AS entry`
      : plans.results(small, UNLIMITED)
    const [row] = await shop.db.$queryRaw<{ count: bigint }[]>`SELECT COUNT(*) AS count ${rows}`
    return Number(row!.count)
  },
}))

type Trial = [source: Source, budget: number]

const withBudget = (sources: Source[], budget: number): Trial[] => sources.map((source) => [source, budget])

/** The index of the first source that ends within its budget, or -1. */
function firstThatEnds(trials: Trial[]): Sql {
  const cases = trials.map(([source, budget], index) => {
    const limit = budget * source.stride
    return sql`WHEN (SELECT COUNT(*) FROM (${source.select(limit)}) AS entry) < ${limit} THEN ${raw(String(index))}`
  })
  return sql`CASE ${join(cases, ' ')} ELSE -1 END`
}

async function smallAmong({ db }: Shop, sources: Source[], budget: number): Promise<Source | undefined> {
  if (sources.length === 0) return undefined
  const [row] = await db.$queryRaw<{ ended: number | bigint }[]>`
    SELECT ${firstThatEnds(withBudget(sources, budget))} AS ended`
  return sources[Number(row!.ended)]
}

async function readPositions({ db, dialect }: Shop, select: Sql, descending: boolean): Promise<Position[]> {
  const rows = await readPacked<[string, number]>(db, dialect, 'CAST(sortKey AS CHAR), sortId', select)
  const positions = rows.map(([key, id]) => ({ key: BigInt(key), id }))
  return positions.sort((a, b) => (descending ? comparePositions(b, a) : comparePositions(a, b)))
}
