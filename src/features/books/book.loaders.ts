import { globalId } from '../../graphql/relay/global-id.ts'
import type { Loader } from '../../platform/cache/cache.ts'
import { selectPacked } from '../../platform/database/read-packed.ts'
import { join, sql } from '../../platform/database/sql.ts'
import { catalogTags } from '../catalog/catalog.tags.ts'
import type { Book, Chapter } from './book.types.ts'

/** Not the product's tag, so that likes and sales leave the book cached. */
export const bookTag = (id: number): string => `book:${id}`

/** For `selectPacked`. With a space before it, MariaDB leaves the list a text, as the others do. */
export const AUTHORS_AS_TEXT = "CONCAT(' ', authors)"
export const parseAuthors = (text: string): string[] => JSON.parse(text) as string[]

type Text = string | null
type Count = number | null
type Columns = [number, string, string, Text, Count, Count, Text | number, Count, Count, Text]

export const bookById: Loader<number, Book> = {
  name: 'book',
  async load({ db, dialect }, ids) {
    // SQLite's JSON rounds to 15 digits.
    const exactRating = dialect.name === 'sqlite' ? "NULLIF(quote(rating), 'NULL')" : 'rating'
    const rows = await selectPacked<Columns>(
      db,
      dialect,
      `id, name, ${AUTHORS_AS_TEXT}, isbn13, published_year, category_id, ${exactRating}, page_count,
        weight_grams, dimensions`,
      sql`books JOIN products ON id = product_id WHERE product_id IN (${join(ids)}) AND deleted = 0`,
    )
    return rows.map((row) => [row[0], toBook(row)])
  },
  tags: (id) => [bookTag(id), catalogTags.bulk],
}

function toBook(row: Columns): Book {
  const [
    rowId,
    title,
    authors,
    isbn13,
    publishedYear,
    categoryId,
    rating,
    pageCount,
    weightGrams,
    dimensions,
  ] = row
  return {
    rowId,
    id: globalId('Book', rowId),
    title,
    authors: parseAuthors(authors),
    isbn13,
    publishedYear,
    categoryId,
    rating: rating === null ? null : Number(rating),
    pageCount,
    weightGrams,
    dimensions,
  }
}

export const bookIdByIsbn: Loader<string, number> = {
  name: 'isbn',
  async load({ db }, isbns) {
    const rows = await db.book.findMany({
      where: { isbn13: { in: isbns } },
      select: { isbn13: true, productId: true },
    })
    return rows.map(({ isbn13, productId }) => [isbn13!, productId])
  },
  tags: (_isbn, id) => [id === null ? catalogTags.list('edited', null) : bookTag(id), catalogTags.bulk],
}

export const chaptersByBook: Loader<number, Chapter[]> = {
  name: 'chapters',
  async load({ db }, ids) {
    const chapters = new Map(ids.map((id) => [id, [] as Chapter[]]))
    const rows = await db.chapter.findMany({
      where: { productId: { in: ids } },
      orderBy: [{ productId: 'asc' }, { position: 'asc' }],
    })
    for (const { productId, ...chapter } of rows) chapters.get(productId)!.push(chapter)
    return chapters
  },
  tags: (id) => [bookTag(id), catalogTags.bulk],
}
