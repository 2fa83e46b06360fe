import { insertNew } from '../../platform/database/insert-new.ts'
import type { SqlValue } from '../../platform/database/sql.ts'
import type { Transaction } from '../../platform/write.ts'
import { addProducts, type ProductDraft } from '../catalog/add-products.ts'
import { findOrCreateBrands } from '../catalog/find-or-create.ts'
import { findOrCreateCategories } from './find-or-create-categories.ts'

/** A new book that has passed `bookRules`. */
export interface BookDraft extends Omit<ProductDraft, 'name' | 'brandId'> {
  title: string
  authors: string[]
  isbn13?: string | null
  publisher?: string | null
  publishedYear?: number | null
  categoryPath?: string[] | null
  rating?: number | null
  popularity?: number
}

/** What a book has beyond its product. */
export type BookFacts = Partial<Omit<BookDraft, keyof ProductDraft | 'title' | 'publisher'>>

/**
 * Adds books whose SKUs and ISBNs the transaction has found free, with their products, publishers and
 * categories, in a number of statements that does not depend on theirs. Returns their ids in order.
 */
export async function addBooks(tx: Transaction, drafts: readonly BookDraft[]): Promise<number[]> {
  const brandIds = await findOrCreateBrands(
    tx,
    drafts.flatMap(({ publisher }) => publisher ?? []),
  )
  const ids = await addProducts(
    tx,
    drafts.map(({ id, sku, title, description, imageUrl, price, stock, publisher, updatedAt }) => {
      const brandId = publisher ? brandIds.get(publisher) : null
      return { id, sku, name: title, description, imageUrl, price, stock, brandId, updatedAt }
    }),
  )
  await addBookRows(tx, ids, drafts)
  return ids
}

/** Makes books of products that this transaction has added or edited. */
export async function addBookRows(
  tx: Transaction,
  ids: readonly number[],
  books: readonly BookFacts[],
): Promise<void> {
  const rows = await bookRows(tx, ids, books)
  for (const row of rows) {
    row.authors ??= '[]'
    row.popularity ??= 0
  }
  await insertNew(tx, 'books', rows)
}

/** Rows for the `books` table, with null for what is not given. Adds the categories that are missing. */
export async function bookRows(
  tx: Transaction,
  ids: readonly number[],
  books: readonly BookFacts[],
): Promise<Record<string, SqlValue>[]> {
  const categoryIds = await findOrCreateCategories(
    tx,
    books.map(({ categoryPath }) => categoryPath ?? []),
  )
  return books.map((book, index) => ({
    product_id: ids[index]!,
    authors: book.authors ? JSON.stringify(book.authors) : null,
    isbn13: book.isbn13 ?? null,
    published_year: book.publishedYear ?? null,
    category_id: categoryIds[index] ?? null,
    rating: book.rating ?? null,
    popularity: book.popularity ?? null,
  }))
}
