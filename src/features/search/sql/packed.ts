// Prisma's cost is by the value, so many rows cross it as one JSON text.
import type { Queries } from '../../../platform/database/database.ts'
import type { Dialect } from '../../../platform/database/dialect.ts'
import { raw, sql, type Sql } from '../../../platform/database/sql.ts'

/** Pass a 64-bit number as a string. */
export type Row = readonly (string | number | null)[]

/** A `SELECT` of the given rows. `types` has each column's name and MySQL type. */
export function selectGiven(dialect: Dialect, types: Record<string, string>, rows: readonly Row[]): Sql {
  const columns = Object.entries(types)
  if (dialect.name === 'sqlite') {
    const values = columns.map(([name], index) => `value ->> ${index} AS ${name}`)
    return sql`SELECT ${raw(values.join(', '))} FROM json_each(${JSON.stringify(rows)})`
  }
  const paths = columns.map(([name, type], index) => `${name} ${type} PATH '$[${index}]'`)
  return sql`SELECT * FROM JSON_TABLE(${JSON.stringify(rows)}, '$[*]' COLUMNS (${raw(paths.join(', '))})) AS given`
}

export const mysqlText = (type: string): string => `${type} CHARACTER SET utf8mb4`

/** The `columns` of each row that `select` gives. Cast a 64-bit number to `CHAR`. */
export async function readPacked<Columns extends Row>(
  db: Queries,
  dialect: Dialect,
  columns: string,
  select: Sql,
): Promise<Columns[]> {
  if (dialect.name === 'sqlite') {
    const [all] = await db.$queryRaw<{ packed: string }[]>`
      SELECT json_group_array(json_array(${raw(columns)})) AS packed FROM (${select})`
    return JSON.parse(all!.packed) as Columns[]
  }
  // MariaDB cuts a long aggregate short.
  const rows = await db.$queryRaw<{ packed: string }[]>`
    SELECT CAST(JSON_ARRAY(${raw(columns)}) AS CHAR) AS packed FROM (${select}) AS selected`
  return rows.map(({ packed }) => JSON.parse(packed) as Columns)
}
