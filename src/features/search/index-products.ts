import { batchesOf } from '../../platform/batches.ts'
import type { Transaction } from '../../platform/write.ts'
import { describeProducts } from './describe-products.ts'
import { searchTags } from './search.ts'
import { addDocuments, removeDocuments } from './sql/documents.ts'
import { postingsOf } from './sql/postings-of.ts'
import { addSuggestions, removeSuggestions } from './sql/suggestion-rows.ts'

export const BATCH_SIZE = 2500

/**
 * Brings the database's index up to date with products that the transaction has locked, so that it is
 * never behind them, and notes them for OpenSearch.
 */
export async function indexProducts(tx: Transaction, productIds: readonly number[]): Promise<void> {
  for (const batch of batchesOf([...new Set(productIds)], BATCH_SIZE)) {
    await replaceEntries(tx, batch)
    const queued = await tx.db.$executeRaw`
      INSERT INTO search_queue (product_ids)
      SELECT ${JSON.stringify(batch)} FROM search_state WHERE role IN ('live', 'next') LIMIT 1`
    if (queued > 0) tx.touch(searchTags.cluster)
  }
  tx.touch(searchTags.documents)
}

async function replaceEntries(tx: Transaction, ids: number[]): Promise<void> {
  const postings = postingsOf(tx.shop)
  const old = await removeDocuments(tx, ids)
  if (old.length > 0) {
    await postings.remove(tx.db, old)
    await removeSuggestions(tx, old)
  }
  const documents = await describeProducts(tx, ids)
  if (documents.length > 0) {
    await addDocuments(tx, documents, old)
    await addSuggestions(tx, documents)
    await postings.add(tx.db, documents)
  }
}
