import { jsonRows } from '../../platform/database/json-rows.ts'
import { readPacked } from '../../platform/database/read-packed.ts'
import { join, sql } from '../../platform/database/sql.ts'
import type { Transaction } from '../../platform/write.ts'
import { describeProducts, type Document } from './describe-products.ts'
import { placeOf, searchTags } from './search.ts'
import { postingsOf } from './sql/postings-of.ts'
import { packTerms, unpackTerms } from './sql/postings.ts'
import { signatureOf } from './sql/signature.ts'
import { addSuggestions, removeSuggestions } from './sql/suggestion-rows.ts'

export const BATCH_SIZE = 2500

const DOCUMENT_COLUMNS = ['id', 'version', 'obscurity', 'price', 'year', 'rating', 'signature', 'terms']

interface Stored {
  id: number
  version: number
  place: bigint
  terms: string[]
}

/**
 * Brings the database's index up to date with products that the transaction has locked, so that it is
 * never behind them, and notes them for OpenSearch.
 */
export async function indexProducts(tx: Transaction, productIds: readonly number[]): Promise<void> {
  const ids = [...new Set(productIds)]
  for (let start = 0; start < ids.length; start += BATCH_SIZE) {
    const batch = ids.slice(start, start + BATCH_SIZE)
    await replaceDocuments(tx, await storedDocuments(tx, batch), await describeProducts(tx, batch))
    const queued = await tx.db.$executeRaw`
      INSERT INTO search_queue (product_ids)
      SELECT ${JSON.stringify(batch)} FROM search_state WHERE role IN ('live', 'next') LIMIT 1`
    if (queued > 0) tx.touch(searchTags.cluster)
  }
  tx.touch(searchTags.documents)
}

async function storedDocuments(tx: Transaction, ids: number[]): Promise<Stored[]> {
  const rows = await readPacked<[number, number, number, string]>(
    tx.db,
    tx.shop.dialect,
    'id, version, obscurity, terms',
    sql`SELECT * FROM search_documents WHERE id IN (${join(ids)})`,
  )
  return rows.map(([id, version, obscurity, terms]) => ({
    id,
    version,
    place: placeOf(obscurity, id),
    terms: unpackTerms(terms),
  }))
}

async function replaceDocuments(tx: Transaction, old: Stored[], documents: Document[]): Promise<void> {
  const { db, shop } = tx
  const postings = postingsOf(shop)
  if (old.length > 0) {
    const ids = old.map(({ id }) => id)
    await postings.remove(db, old)
    await removeSuggestions(tx, ids)
    await db.$executeRaw`DELETE FROM search_documents WHERE id IN (${join(ids)})`
  }
  if (documents.length === 0) return

  const versions = new Map(old.map(({ id, version }) => [id, version]))
  const rows = documents.map(({ id, obscurity, price, year, rating, terms }) => {
    const version = (versions.get(id) ?? 0) + 1
    return {
      id,
      version,
      obscurity,
      price,
      year,
      rating,
      signature: signatureOf(terms),
      terms: packTerms(terms),
    }
  })
  await db.$executeRaw`INSERT INTO search_documents SELECT * FROM ${jsonRows(shop.dialect, rows, DOCUMENT_COLUMNS)}`
  await addSuggestions(tx, documents)
  await postings.add(
    db,
    documents.map(({ id, obscurity, terms }) => ({ place: placeOf(obscurity, id), terms })),
  )
}
