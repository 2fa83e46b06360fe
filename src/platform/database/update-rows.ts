import type { Transaction } from '../write.ts'
import { jsonRows } from './json-rows.ts'
import { raw, sql, type SqlValue } from './sql.ts'

export type Row = Record<string, SqlValue>

/** Gives each row its own values in one statement. With `keepOnNull`, a missing value leaves its column as it is. */
export async function updateRows(
  tx: Transaction,
  table: string,
  key: string,
  rows: readonly Partial<Row>[],
  { keepOnNull = false } = {},
): Promise<void> {
  const columns = Object.keys(rows[0] ?? {}).filter(
    (name) => name !== key && (!keepOnNull || rows.some((row) => row[name] != null)),
  )
  if (columns.length === 0) return
  const { dialect } = tx.shop
  const given = jsonRows(dialect, rows, [key, ...columns])
  const valueOf = (name: string, at: number): string => (keepOnNull ? `COALESCE(c${at}, ${name})` : `c${at}`)
  const changes = raw(columns.map((name, index) => `${name} = ${valueOf(name, index + 1)}`).join(', '))
  const match = raw(`${key} = CAST(c0 AS SIGNED)`)
  await tx.db.$executeRaw(
    dialect.name === 'sqlite'
      ? sql`UPDATE ${raw(table)} SET ${changes} FROM ${given} WHERE ${match}`
      : sql`UPDATE ${given} STRAIGHT_JOIN ${raw(table)} ON ${match} SET ${changes}`,
  )
}
