// What every index is asked, and the order in which all of them answer.
import type { Position } from '../../graphql/relay/cursor.ts'
import { besideTitle, type Query } from './terms.ts'

export const searchTags = {
  documents: 'search',
  /** Which OpenSearch index is live, and whether it has every change. */
  cluster: 'search:cluster',
}

/** A place is `obscurity` and an id in one number, and a relevance key is a tier and `obscurity`. */
export const PLACE_BITS = 31n
export const LOW_BITS = 2n ** PLACE_BITS - 1n
/** The `obscurity` of a product that is no book. A book that nobody knows has one less. */
export const NO_BOOK = Number(LOW_BITS)

export const MAX_KEY = 2n ** 63n - 1n
export const NO_YEAR = -10_000
export const NO_RATING = -1
export const ratingKey = (rating: number): number => Math.round(rating * 1e8)

/** The columns of `search_documents` that have an index. */
export type Column = 'obscurity' | 'price' | 'year' | 'rating'
export type Order = Column | 'relevance' | 'updated_at' | 'like_count'

/** Both ends are included. */
export interface Range {
  column: Column
  min: bigint
  max: bigint
}

export interface Search {
  query: Query | null
  /** The terms of a brand or a category. */
  facets: string[]
  ranges: Range[]
  booksOnly: boolean
  inStock: boolean | null
  order: Order
}

export interface Stretch {
  from: Position | null
  descending: boolean
  limit: number
}

export interface SearchIndex {
  /** Up to `limit` positions beyond `from`. */
  scan(search: Search, stretch: Stretch): Promise<Position[]>
  count(search: Search): Promise<number>
}

/** The documents that have a term of each group in `all`, and not the term `without`. */
export interface Match {
  all: string[][]
  without?: string
}

export function matchOf({ query, facets }: Search): Match {
  const tokens = query?.tokens.map((token) => [token, besideTitle(token)]) ?? []
  return { all: [...tokens, ...alone(facets), ...alone(query?.implied ?? [])] }
}

/** The matches of a search in tiers, best first. Inside a tier, the order is that of their places. */
export function tiersOf(search: Search): Match[] {
  const { query, facets, order } = search
  if (!query || order !== 'relevance') return [matchOf(search)]
  const { tokens, wholeTitle, implied } = query
  const anyBesideTitle = tokens.map(besideTitle)
  return [
    { all: alone([wholeTitle, ...facets]) },
    { all: alone([...tokens, ...facets, ...implied]), without: wholeTitle },
    { all: [anyBesideTitle, ...(tokens.length > 1 ? matchOf(search).all : alone(facets))] },
  ]
}

export interface Tier {
  match: Match
  /** Added to `obscurity`, this gives the sort key. */
  base: bigint
  /** In the tier that holds the cursor: the cursor, with `obscurity` as its key. */
  from: Position | null
}

/** The tiers that a scan has yet to pass through, in its direction. */
export function tiersAhead(search: Search, { from, descending }: Stretch): Tier[] {
  const tiers = tiersOf(search).flatMap((match, index): Tier | [] => {
    const base = BigInt(index) << PLACE_BITS
    if (!from) return { match, base, from }
    const key = from.key - base
    if (key >= 0n && key <= LOW_BITS) return { match, base, from: { key, id: Math.min(from.id, NO_BOOK) } }
    return key > 0n === descending ? { match, base, from: null } : []
  })
  return descending ? tiers.reverse() : tiers
}

export function placeOf(obscurity: number | bigint, id: number): bigint {
  return (BigInt(obscurity) << PLACE_BITS) + BigInt(id)
}

function alone(terms: string[]): string[][] {
  return terms.map((term) => [term])
}
