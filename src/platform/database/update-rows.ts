import type { Transaction } from '../write.ts'
import { jsonRows } from './json-rows.ts'
import { raw, sql, type SqlValue } from './sql.ts'

/** Gives each row its own values in one statement. A null or undefined value leaves its column as it is. */
export async function updateRows(
  tx: Transaction,
  table: string,
  key: string,
  rows: readonly Partial<Record<string, SqlValue>>[],
): Promise<void> {
  const columns = Object.keys(rows[0] ?? {}).filter(
    (name) => name !== key && rows.some((row) => row[name] != null),
  )
  if (columns.length === 0) return
  const { dialect } = tx.shop
  const given = jsonRows(dialect, rows, [key, ...columns])
  const changes = raw(columns.map((name, index) => `${name} = COALESCE(c${index + 1}, ${name})`).join(', '))
  const match = raw(`${key} = CAST(c0 AS SIGNED)`)
  await tx.db.$executeRaw(
    dialect.name === 'sqlite'
      ? sql`UPDATE ${raw(table)} SET ${changes} FROM ${given} WHERE ${match}`
      : sql`UPDATE ${given} STRAIGHT_JOIN ${raw(table)} ON ${match} SET ${changes}`,
  )
}
