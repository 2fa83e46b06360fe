import type { Transaction } from '../write.ts'
import { LostRace } from './errors.ts'
import { raw, valuesOf, type SqlValue } from './sql.ts'

/**
 * Inserts, in one statement, rows that the transaction has just found missing. When another
 * transaction took one of their keys meanwhile, this one starts again and then finds that row.
 * Pass the rows in the order of their unique key, so that no two inserts lock crosswise.
 */
export async function insertNew(
  tx: Transaction,
  table: string,
  rows: readonly Record<string, SqlValue>[],
): Promise<void> {
  if (rows.length === 0) return
  const inserted = await tx.db.$executeRaw`${tx.shop.dialect.insertIgnore} ${raw(table)} ${valuesOf(rows)}`
  if (inserted !== rows.length) throw new LostRace(`Another write added the same ${table} first.`)
}
