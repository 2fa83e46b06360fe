import { globalId } from '../../graphql/relay/global-id.ts'
import type { Loader } from '../../platform/cache/cache.ts'
import { join } from '../../platform/database/sql.ts'
import { catalogTags } from '../catalog/catalog.tags.ts'
import type { Book, Chapter } from './book.types.ts'

/** Not the product's tag, so that likes and sales leave the book cached. */
export const bookTag = (id: number): string => `book:${id}`

type BookRow = Omit<Book, 'id' | 'authors'> & { authors: string }

export const bookById: Loader<number, Book> = {
  name: 'book',
  async load({ db }, ids) {
    const rows = await db.$queryRaw<BookRow[]>`
      SELECT id AS rowId, name AS title, authors, isbn13, published_year AS publishedYear, category_id AS categoryId,
        rating, page_count AS pageCount, weight_grams AS weightGrams, dimensions
      FROM books JOIN products ON id = product_id WHERE product_id IN (${join(ids)}) AND deleted = 0`
    return rows.map((row) => [
      row.rowId,
      { ...row, id: globalId('Book', row.rowId), authors: JSON.parse(row.authors) as string[] },
    ])
  },
  tags: (id) => [bookTag(id), catalogTags.bulk],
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
