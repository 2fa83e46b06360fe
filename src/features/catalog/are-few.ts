import type { Queries } from '../../platform/database/database.ts'
import type { Sql } from '../../platform/database/sql.ts'

/** Whether a `FROM … WHERE …` holds at most so many rows. It reads no more than that to find out. */
export async function areFew(db: Queries, rows: Sql, most: number): Promise<boolean> {
  const beyond = await db.$queryRaw<unknown[]>`SELECT 1 AS one ${rows} LIMIT 1 OFFSET ${most}`
  return beyond.length === 0
}
