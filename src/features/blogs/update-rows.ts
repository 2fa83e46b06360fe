import { caseOf, join, raw, sql, type SqlValue } from '../../platform/database/sql.ts'
import type { Transaction } from '../../platform/write.ts'

export type Row = Record<string, SqlValue>

/** Gives each row, named by its `id`, its own values for the same columns, in one statement. */
export async function updateRows(
  tx: Transaction,
  table: string,
  rows: readonly (Row & { id: number })[],
): Promise<void> {
  if (rows.length === 0) return
  const columns = Object.keys(rows[0]!).filter((column) => column !== 'id')
  const assignments = columns.map((column) => {
    const values = rows.map((row) => [row.id, row[column] as SqlValue] as const)
    return sql`${raw(column)} = ${caseOf('id', values)}`
  })
  await tx.db
    .$executeRaw`UPDATE ${raw(table)} SET ${join(assignments)} WHERE id IN (${join(rows.map(({ id }) => id))})`
}
