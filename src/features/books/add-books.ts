import { insertNew } from '../../platform/database/insert-new.ts'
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

/**
 * Adds books whose SKUs and ISBNs the transaction has found free, with their products, publishers and
 * categories, in a number of statements that does not depend on theirs. Returns their ids in order.
 */
export async function addBooks(tx: Transaction, drafts: readonly BookDraft[]): Promise<number[]> {
  const brandIds = await findOrCreateBrands(
    tx,
    drafts.flatMap(({ publisher }) => publisher ?? []),
  )
  const categoryIds = await findOrCreateCategories(
    tx,
    drafts.map(({ categoryPath }) => categoryPath ?? []),
  )
  const ids = await addProducts(
    tx,
    drafts.map((draft) => ({
      ...draft,
      name: draft.title,
      brandId: draft.publisher ? brandIds.get(draft.publisher) : null,
    })),
  )
  const rows = drafts.map((draft, index) => ({
    product_id: ids[index]!,
    authors: JSON.stringify(draft.authors),
    isbn13: draft.isbn13 ?? null,
    published_year: draft.publishedYear ?? null,
    category_id: categoryIds[index] ?? null,
    rating: draft.rating ?? null,
    popularity: draft.popularity ?? 0,
  }))
  await insertNew(tx, 'books', rows)
  return ids
}
