import { randomUUID } from 'node:crypto'
import { Dice } from '../../seeds/large/dice.ts'
import {
  detailRequest,
  inOrder,
  likeRequest,
  listRequest,
  SORTS,
  unseenList,
  type Row,
} from './catalog-requests.ts'
import type { Request } from './load.ts'
import { tokenOf } from './processes.ts'

/** The `n`th request of a workload, for one contender. */
export type Stream = (n: number) => Request

const MEMBERS = 1000
const DEEPEST_PAGE = 50

export function hot(rows: Row[]): Stream {
  const lists = SORTS.flatMap((sort) => [
    listRequest(sort, null, undefined),
    listRequest(sort, rows[0].brand_id, undefined),
  ])
  const requests = [...lists, ...rows.slice(0, 8).map((row) => detailRequest(row))]
  return (n) => requests[n % requests.length]
}

export function mixed(rows: Row[]): Stream {
  const byBrand = new Map<number | null, Row[]>([[null, rows]])
  for (const row of rows)
    (byBrand.get(row.brand_id) ?? byBrand.set(row.brand_id, []).get(row.brand_id)!).push(row)
  const shelves = [...byBrand]
    .sort(([, a], [, b]) => b.length - a.length)
    .map(([brandId, rows]) => SORTS.map((sort) => ({ sort, brandId, rows: inOrder(rows, sort) })))
  // New members for each contender, so that one's likes are not the next one's repeats.
  const crowd = randomUUID().slice(0, 8)
  const tokens = Array.from({ length: MEMBERS }, (_, member) => tokenOf({ sub: `${crowd}-${member}` }))

  return (n) => {
    const dice = new Dice(n)
    if (dice.chance(0.02)) return likeRequest(dice.pickSkewed(rows), dice.pick(tokens))
    const token = dice.chance(0.2) ? dice.pick(tokens) : undefined
    if (dice.chance(0.5)) return detailRequest(dice.pickSkewed(rows), token)
    const shelf = dice.pick(dice.pickSkewed(shelves))
    const page = dice.zipf(Math.min(DEEPEST_PAGE, Math.ceil(shelf.rows.length / 20)))
    return listRequest(shelf.sort, shelf.brandId, shelf.rows[page * 20 - 1], token)
  }
}

export function unseen(rows: Row[]): Stream {
  return (n) => unseenList(rows, n)
}

export function cold(rows: Row[]): Stream {
  return (n) => (n % 2 ? unseenList(rows, n >> 1) : detailRequest(new Dice(n).pick(rows)))
}
