// The terms that a search asks for. A relevance key is a tier of matches and an `obscurity` in one number.
import type { Position } from '../../graphql/relay/cursor.ts'
import { LOW_BITS, NO_BOOK, PLACE_BITS } from './places.ts'
import type { Search, Direction } from './search.ts'
import { besideTitle } from './terms.ts'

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
export function tiersAhead(search: Search, { from, descending }: Direction): Tier[] {
  const tiers = tiersOf(search).flatMap((match, index): Tier | [] => {
    const base = BigInt(index) << PLACE_BITS
    if (!from) return { match, base, from }
    const key = from.key - base
    if (key >= 0n && key <= LOW_BITS) return { match, base, from: { key, id: Math.min(from.id, NO_BOOK) } }
    return key > 0n === descending ? { match, base, from: null } : []
  })
  return descending ? tiers.reverse() : tiers
}

function alone(terms: string[]): string[][] {
  return terms.map((term) => [term])
}
