import { sql, raw, type Sql, type SqlValue } from './sql.ts'
import type { Dialect } from './dialect.ts'

/**
 * Rows as a table named `given`, with the columns `c0`, `c1` and so on. They travel as one bound JSON
 * text, because Prisma spends longer on binding a value than the database does on storing it.
 */
export function jsonRows(
  dialect: Dialect,
  rows: readonly Partial<Record<string, SqlValue>>[],
  columns: string[],
): Sql {
  const json = JSON.stringify(rows.map((row) => columns.map((column) => plain(row[column]))))
  const each = (define: (index: number) => string): Sql =>
    raw(columns.map((_, index) => define(index)).join(', '))
  return dialect.name === 'sqlite'
    ? sql`(SELECT ${each((at) => `value ->> ${at} AS c${at}`)} FROM json_each(${json})) AS given`
    : sql`JSON_TABLE(${json}, '$[*]' COLUMNS (${each((at) => `c${at} LONGTEXT CHARACTER SET utf8mb4 PATH '$[${at}]'`)})) AS given`
}

/** Both databases turn digits back into a 64-bit integer without loss. */
function plain(value: SqlValue | undefined): string | number | null | undefined {
  return typeof value === 'bigint' ? value.toString() : value
}
