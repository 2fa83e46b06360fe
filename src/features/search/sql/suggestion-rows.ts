// Spellings stand in bands of popularity, and in alphabetical order inside each. The best known
// completions of any prefix are therefore the first few rows that have it, however many do.
import { jsonRows } from '../../../platform/database/json-rows.ts'
import { readPacked } from '../../../platform/database/read-packed.ts'
import { join, raw, sql } from '../../../platform/database/sql.ts'
import type { Shop } from '../../../platform/shop.ts'
import type { Transaction } from '../../../platform/write.ts'
import type { Document } from '../describe-products.ts'
import { LOW_BITS, NO_BOOK, PLACE_BITS } from '../search.ts'
import { authorSpellings, titleSpellings } from '../text/spelling.ts'

export const TITLE = 0

/** Each band is half as well known as the one before. The last holds the books that nobody knows. */
const bandOf = (obscurity: number): number => Math.clz32(NO_BOOK - 1 - obscurity)
const LAST_BAND = 32

const COLUMNS = ['band', 'spelling', 'source', 'id', 'obscurity']

export async function addSuggestions(tx: Transaction, documents: Document[]): Promise<void> {
  const rows = documents
    .filter(({ obscurity }) => obscurity !== NO_BOOK)
    .flatMap(({ id, title, authors, obscurity }) =>
      [titleSpellings(title), ...authors.map(authorSpellings)].flatMap((spellings, source) =>
        spellings.map((spelling) => ({ band: bandOf(obscurity), spelling, source, id, obscurity })),
      ),
    )
  if (rows.length === 0) return
  const { dialect } = tx.shop
  await tx.db
    .$executeRaw`${dialect.insertIgnore} search_suggestions SELECT * FROM ${jsonRows(dialect, rows, COLUMNS)}`
}

export async function removeSuggestions(tx: Transaction, ids: number[]): Promise<void> {
  await tx.db.$executeRaw`DELETE FROM search_suggestions WHERE product_id IN (${join(ids)})`
}

/** A book's title, or the author with this number, from 1. */
export interface Completion {
  productId: number
  source: number
}

type Candidate = [band: number, spelling: string, source: number, place: string]

/** The `count` best known different spellings that begin with this one, each with its best known book. */
export async function completionsOf(shop: Shop, prefix: string, count: number): Promise<Completion[]> {
  for (let limit = 4 * count; ; limit *= 8) {
    const candidates = await selectCandidates(shop, prefix, limit)
    const best = bestOf(candidates).slice(0, count)
    // The limit may have cut off better known books of the last band that it reached.
    const cutBand = candidates.length < limit ? Infinity : candidates.at(-1)![0]
    const isSettled = best.length === count && (best.at(-1)![0] < cutBand || cutBand === LAST_BAND)
    if (isSettled || cutBand === Infinity) {
      return best.map(([, , source, place]) => ({ productId: Number(BigInt(place) & LOW_BITS), source }))
    }
  }
}

function selectCandidates({ db, dialect }: Shop, prefix: string, limit: number): Promise<Candidate[]> {
  const bands = raw(Array.from({ length: LAST_BAND }, (_, index) => index + 1).join(', '))
  return readPacked<Candidate>(
    db,
    dialect,
    'band, spelling, source, CAST(place AS CHAR)',
    sql`SELECT band, spelling, source, MIN((obscurity << ${raw(String(PLACE_BITS))}) + product_id) AS place
      FROM search_suggestions
      WHERE band IN (${bands}) AND spelling >= ${prefix} AND spelling < ${`${prefix}\u{10ffff}`}
      GROUP BY band, spelling, source ORDER BY band, spelling, source LIMIT ${limit}`,
  )
}

/** Equally well known ones stay in alphabetical order. */
function bestOf(candidates: Candidate[]): Candidate[] {
  const obscurity = ([, , , place]: Candidate): number => Number(BigInt(place) >> PLACE_BITS)
  const seen = new Set<string>()
  return candidates
    .toSorted((a, b) => obscurity(a) - obscurity(b))
    .filter(([, spelling, source]) => seen.size < seen.add(`${source === TITLE}:${spelling}`).size)
}
