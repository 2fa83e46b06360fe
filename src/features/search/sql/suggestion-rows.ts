// Spellings stand in bands of popularity, and in alphabetical order inside each. The best known
// completions of any prefix are therefore the first few rows that have it, however many do.
import { jsonRows } from '../../../platform/database/json-rows.ts'
import { join } from '../../../platform/database/sql.ts'
import type { Transaction } from '../../../platform/write.ts'
import type { Document } from '../describe-products.ts'
import { NO_BOOK } from '../places.ts'
import { authorSpellings, titleSpellings } from '../text/spelling.ts'

/** The `source` of a title. Those of a book's authors follow. */
export const TITLE = 0

/** Each band is half as well known as the one before. The last holds the books that nobody knows. */
const bandOf = (obscurity: number): number => Math.clz32(NO_BOOK - 1 - obscurity)
export const LAST_BAND = 32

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

export async function removeSuggestions(tx: Transaction, documents: Pick<Document, 'id'>[]): Promise<void> {
  const ids = documents.map(({ id }) => id)
  await tx.db.$executeRaw`DELETE FROM search_suggestions WHERE product_id IN (${join(ids)})`
}
