// The rows of `search_documents`: one for each product on sale, with its terms and what it is sorted by.
import { jsonRows } from '../../../platform/database/json-rows.ts'
import { selectPacked } from '../../../platform/database/read-packed.ts'
import { allConditions, join, sql, type Sql } from '../../../platform/database/sql.ts'
import type { Transaction } from '../../../platform/write.ts'
import type { Document } from '../describe-products.ts'
import type { Match } from '../matches.ts'
import type { Posted } from './postings.ts'
import { signatureOf } from './signature.ts'

const FIELDS = ['id', 'version', 'obscurity', 'price', 'year', 'rating', 'inStock', 'signature', 'terms']

const packTerms = (terms: string[]): string => ` ${terms.join(' ')} `
export const unpackTerms = (packed: string): string[] => packed.trim().split(' ')

type Stored = Posted & { version: number }

/** Returns the documents that the products had. */
export async function removeDocuments({ db, shop }: Transaction, ids: number[]): Promise<Stored[]> {
  const rows = await selectPacked<[number, number, number, string]>(
    db,
    shop.dialect,
    'id, version, obscurity, terms',
    sql`search_documents WHERE id IN (${join(ids)})`,
  )
  const found = rows.map(([id]) => id)
  if (found.length > 0) await db.$executeRaw`DELETE FROM search_documents WHERE id IN (${join(found)})`
  return rows.map(([id, version, obscurity, terms]) => ({
    id,
    version,
    obscurity,
    terms: unpackTerms(terms),
  }))
}

export async function addDocuments(tx: Transaction, documents: Document[], old: Stored[]): Promise<void> {
  const versions = new Map(old.map(({ id, version }) => [id, version]))
  const rows = documents.map(({ id, obscurity, price, year, rating, inStock, terms }) => ({
    id,
    version: (versions.get(id) ?? 0) + 1,
    obscurity,
    price,
    year,
    rating,
    inStock,
    signature: signatureOf(terms),
    terms: packTerms(terms),
  }))
  await tx.db.$executeRaw`
    INSERT INTO search_documents (id, version, obscurity, price, year, rating, in_stock, signature, terms)
    SELECT * FROM ${jsonRows(tx.shop.dialect, rows, FIELDS)}`
}

/** All that search writes for a sale, and only for the one that takes the last unit. */
export async function copyAvailability({ db }: Transaction, ids: number[]): Promise<void> {
  await db.$executeRaw`
    UPDATE search_documents SET in_stock = (SELECT stock > 0 FROM products WHERE products.id = search_documents.id)
    WHERE id IN (${join(ids)})`
}

/** Whether the row named `document` matches. */
export function documentMatches({ all, without }: Match): Sql {
  const has = (term: string): Sql => sql`INSTR(document.terms, ${packTerms([term])}) > 0`
  return allConditions([
    ...all.map((group) => sql`(${join(group.map(has), ' OR ')})`),
    without !== undefined && sql`NOT ${has(without)}`,
  ])
}
