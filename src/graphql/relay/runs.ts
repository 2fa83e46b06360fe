// The page layer keeps runs: stretches of an index, longer than any page. A new cursor or page size
// that falls inside a known run needs no SQL.
import { LRUCache } from 'lru-cache'
import { andThen, type MaybeAsync } from '../../platform/maybe-async.ts'
import { perShop, type Shop } from '../../platform/shop.ts'
import type { Context } from '../context.ts'
import { comparePositions, type Position } from './cursor.ts'

const RUN_LENGTH = 128
const MAX_SPANS_PER_LIST = 16_384

/** One list, read in one direction. */
export interface Scan {
  name: string
  tags: string[]
  descending: boolean
  select(shop: Shop, from: Position | null, limit: number): Promise<Position[]>
}

/** Keys and ids in turn, which takes a fifth of the memory of objects. */
type Run = BigInt64Array

/** Where a run was seen to begin and end; null is the list's own start or end. Only ever a hint. */
interface Span {
  from: Position | null
  to: Position | null
}

const knownSpans = perShop(
  () =>
    new LRUCache<string, Span[]>({
      maxSize: 4 * MAX_SPANS_PER_LIST,
      sizeCalculation: (spans) => 2 + spans.length,
    }),
)

export function scanRuns(
  ctx: Context,
  scan: Scan,
  start: Position | null,
  limit: number,
): MaybeAsync<Position[]> {
  const list = `${scan.name}:${scan.descending ? 'desc' : 'asc'}`
  // Without a cache, reading ahead is of no use.
  if (ctx.state(({ settings }) => settings.CACHE_MB === 0)) return scan.select(ctx.shop, start, limit)
  const spansByList = ctx.state(knownSpans)
  const precedes = (a: Position | null, b: Position | null): boolean =>
    b !== null && (a === null || comparePositions(a, b) * (scan.descending ? -1 : 1) < 0)
  const found: Position[] = []

  function readOn(cursor: Position | null): MaybeAsync<Position[]> {
    const spans = spansByList.get(list) ?? []
    const span = spans[firstIndex(spans.length, (index) => precedes(cursor, spans[index]!.from)) - 1]
    const from = span && (!span.to || precedes(cursor, span.to)) ? span.from : cursor
    const reading = {
      key: from ? `run:${from.key}:${from.id}:${list}` : `run:${list}`,
      tags: scan.tags,
      load: async (shop: Shop) => pack(await scan.select(shop, from, RUN_LENGTH)),
    }
    return andThen(ctx.read(reading), (run) => {
      const length = run.length / 2
      const to = length === RUN_LENGTH ? positionAt(run, length - 1) : null
      if (span?.from === from) span.to = to
      else remember({ from, to })

      let index = firstIndex(length, (index) => precedes(cursor, positionAt(run, index)))
      while (index < length && found.length < limit) found.push(positionAt(run, index++))
      return found.length === limit || !to ? found : readOn(found.at(-1) ?? cursor)
    })
  }

  function remember(span: Span): void {
    const known = spansByList.get(list) ?? []
    const spans = known.length < MAX_SPANS_PER_LIST ? known : []
    const index = firstIndex(spans.length, (index) => !precedes(spans[index]!.from, span.from))
    const isKnown = index < spans.length && !precedes(span.from, spans[index]!.from)
    spans.splice(index, isKnown ? 1 : 0, span)
    // Setting the same array again would not count its new length.
    spansByList.delete(list)
    spansByList.set(list, spans)
  }

  return readOn(start)
}

function pack(positions: Position[]): Run {
  const run = new BigInt64Array(positions.length * 2)
  positions.forEach(({ key, id }, index) => {
    run[2 * index] = key
    run[2 * index + 1] = BigInt(id)
  })
  return run
}

function positionAt(run: Run, index: number): Position {
  return { key: run[2 * index]!, id: Number(run[2 * index + 1]) }
}

/** The first index below `length` that passes a test which, once passed, stays passed; else `length`. */
function firstIndex(length: number, passes: (index: number) => boolean): number {
  let low = 0
  for (let high = length; low < high;) {
    const middle = (low + high) >>> 1
    if (passes(middle)) high = middle
    else low = middle + 1
  }
  return low
}
