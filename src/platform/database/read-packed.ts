import type { Queries } from './database.ts'
import type { Dialect } from './dialect.ts'
import { raw, type Sql } from './sql.ts'

/**
 * The `columns` of each row that `select` gives. They travel as JSON, because Prisma's cost is by the
 * value. Cast a number that may need 64 bits to `CHAR`.
 */
export async function readPacked<Columns extends (string | number | null)[]>(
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
