import { updateRows } from '../../platform/database/update-rows.ts'
import type { Transaction } from '../../platform/write.ts'
import { bookRows, type BookFacts } from './add-books.ts'

/** Edits books whose products this transaction has edited. What is not given stays. */
export async function editBooks(
  tx: Transaction,
  ids: readonly number[],
  edits: readonly BookFacts[],
): Promise<void> {
  await updateRows(tx, 'books', 'product_id', await bookRows(tx, ids, edits), { keepOnNull: true })
}
