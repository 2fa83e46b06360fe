import { insertNew } from '../../platform/database/insert-new.ts'
import { join, raw, type SqlValue } from '../../platform/database/sql.ts'
import type { Transaction } from '../../platform/write.ts'
import { nameKey } from './catalog.rules.ts'
import { catalogTags } from './catalog.tags.ts'

export interface NamedRow extends Record<string, SqlValue> {
  name_key: string
}

/** The id of each row, in order, in a table whose `name_key` is unique. Touches `tag` when it adds any. */
export async function findOrCreate(
  tx: Transaction,
  table: string,
  rows: readonly NamedRow[],
  tag: string,
): Promise<number[]> {
  const ids = new Map<string, number>()
  async function find(wanted: readonly NamedRow[]): Promise<NamedRow[]> {
    if (wanted.length === 0) return []
    const found = await tx.db.$queryRaw<{ id: number; name_key: string }[]>`
      SELECT id, name_key FROM ${raw(table)} WHERE name_key IN (${join(wanted.map((row) => row.name_key))})`
    for (const { id, name_key } of found) ids.set(name_key, id)
    return wanted.filter((row) => !ids.has(row.name_key))
  }

  // Of two spellings of a name, the first is kept.
  const distinct = new Map(rows.toReversed().map((row) => [row.name_key, row]))
  const missing = await find([...distinct.keys()].sort().map((key) => distinct.get(key)!))
  if (missing.length > 0) tx.touch(tag)
  await insertNew(tx, table, missing)
  await find(missing)
  return rows.map((row) => ids.get(row.name_key)!)
}

/** The id of each brand by its name, which has passed `brandRules`. */
export async function findOrCreateBrands(
  tx: Transaction,
  names: Iterable<string>,
): Promise<Map<string, number>> {
  const rows = [...new Set(names)].map((name) => ({ name, name_key: nameKey(name) }))
  const ids = await findOrCreate(tx, 'brands', rows, catalogTags.brands)
  return new Map(rows.map(({ name }, index) => [name, ids[index]!]))
}
