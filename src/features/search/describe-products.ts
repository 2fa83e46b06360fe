import { readPacked } from '../../platform/database/read-packed.ts'
import { join, sql } from '../../platform/database/sql.ts'
import type { Transaction } from '../../platform/write.ts'
import { NO_BOOK, NO_RATING, NO_YEAR, ratingKey } from './search.ts'
import { brandTerm, categoryTerm, termsOfText } from './terms.ts'

/** A product as search sees it. */
export interface Document {
  id: number
  title: string
  authors: string[]
  terms: string[]
  obscurity: number
  price: string | null
  year: number | null
  rating: number | null
}

type Text = string | null
type Count = number | null
type Columns = [number, string, Text, Count, number, Text, Text, Count, Count, Count, Count]

/** The documents of those products that are on sale. */
export async function describeProducts(tx: Transaction, ids: readonly number[]): Promise<Document[]> {
  const rows = await readPacked<Columns>(
    tx.db,
    tx.shop.dialect,
    // With a space before it, MariaDB leaves the list of authors a text, as the others do.
    `id, name, CAST(price AS CHAR), brand_id, like_count, CONCAT(' ', authors), isbn13, published_year,
      category_id, rating, popularity`,
    sql`SELECT * FROM products LEFT JOIN books ON product_id = id WHERE id IN (${join(ids)}) AND deleted = 0`,
  )
  const shelves = await categoryTerms(tx, new Set(rows.flatMap((row) => row[8] ?? [])))
  return rows.map(
    ([id, title, price, brandId, likes, names, isbn13, year, categoryId, rating, popularity]) => {
      const isBook = popularity !== null
      const authors = isBook ? (JSON.parse(names!) as string[]) : []
      const terms = termsOfText(title, authors, isbn13)
      if (brandId !== null) terms.push(brandTerm(brandId))
      if (categoryId !== null) terms.push(...(shelves.get(categoryId) ?? []))
      if (!isBook) return { id, title, authors, terms, price, obscurity: NO_BOOK, year: null, rating: null }
      return {
        id,
        title,
        authors,
        terms,
        price,
        obscurity: obscurityOf(popularity, likes),
        year: year ?? NO_YEAR,
        rating: rating === null ? NO_RATING : ratingKey(rating),
      }
    },
  )
}

/** Likes add to popularity in steps of up to an eighth of the sum, so that few of them move a book. */
export function obscurityOf(popularity: number, likes: number): number {
  const step = 2 ** Math.max(0, 28 - Math.clz32(popularity + likes))
  return Math.max(0, NO_BOOK - 1 - popularity - (likes - (likes % step)))
}

/** For each category, its own term and those of all above it. */
async function categoryTerms(tx: Transaction, ids: Set<number>): Promise<Map<number, string[]>> {
  const terms = new Map<number, string[]>()
  if (ids.size === 0) return terms
  const rows = await readPacked<[number, number]>(
    tx.db,
    tx.shop.dialect,
    'leaf, id',
    sql`WITH RECURSIVE line (leaf, id, parent_id) AS (
        SELECT id, id, parent_id FROM categories WHERE id IN (${join([...ids])})
        UNION ALL SELECT leaf, above.id, above.parent_id FROM line JOIN categories AS above ON above.id = line.parent_id
      ) SELECT leaf, id FROM line`,
  )
  for (const [leaf, id] of rows.sort((a, b) => a[1] - b[1])) {
    terms.set(leaf, [...(terms.get(leaf) ?? []), categoryTerm(id)])
  }
  return terms
}
