import type { Transaction } from '../write.ts'
import { LostRace } from './errors.ts'
import { jsonRows } from './json-rows.ts'
import { raw, sql, valuesOf, type SqlValue } from './sql.ts'

const MANY_ROWS = 250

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
  const { dialect } = tx.shop
  const columns = Object.keys(rows[0]!)
  // During INSERT … SELECT, MariaDB locks the table's counter against other inserts. Only a bulk is worth that.
  const source =
    dialect.name === 'sqlite' || rows.length > MANY_ROWS
      ? sql`(${raw(columns.join(', '))}) SELECT * FROM ${jsonRows(dialect, rows, columns)}`
      : valuesOf(rows)
  const inserted = await tx.db.$executeRaw`${dialect.insertIgnore} ${raw(table)} ${source}`
  if (inserted !== rows.length) throw new LostRace(`Another write added the same ${table} first.`)
}
