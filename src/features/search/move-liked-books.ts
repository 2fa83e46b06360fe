import { join } from '../../platform/database/sql.ts'
import type { Transaction } from '../../platform/write.ts'
import { indexProducts } from './index-products.ts'
import { obscurityOf } from './places.ts'

/** One statement for all likes of a transaction, and a write only for a book that changes its place. */
export async function moveLikedBooks(tx: Transaction, likes: { productId: number }[]): Promise<void> {
  const ids = [...new Set(likes.map(({ productId }) => productId))]
  const books = await tx.db.$queryRaw<Record<'id' | 'popularity' | 'likes' | 'obscurity', number>[]>`
    SELECT product_id AS id, popularity, like_count AS likes, obscurity
    FROM books JOIN products ON products.id = product_id JOIN search_documents ON search_documents.id = product_id
    WHERE product_id IN (${join(ids)})`
  const moved = books.filter(
    ({ popularity, likes, obscurity }) => obscurityOf(popularity, likes) !== obscurity,
  )
  if (moved.length === 0) return
  await indexProducts(
    tx,
    moved.map(({ id }) => id),
  )
}
