import { globalId } from '../../graphql/relay/global-id.ts'
import type { Loader } from '../../platform/cache/cache.ts'
import { join } from '../../platform/database/sql.ts'
import type { Category } from './book.types.ts'

/** The parent of the roots. */
export const ROOT = 0

/** Categories are only ever added. */
export const CATEGORIES_TAG = 'categories'

function toCategory({ id, parentId, name }: { id: number; parentId: number; name: string }): Category {
  return { rowId: id, id: globalId('Category', id), parentId: parentId === ROOT ? null : parentId, name }
}

export const categoryById: Loader<number, Category> = {
  name: 'category',
  async load({ db }, ids) {
    const rows = await db.category.findMany({ where: { id: { in: ids } } })
    return rows.map((row) => [row.id, toCategory(row)])
  },
  tags: (_id, category) => (category ? [] : [CATEGORIES_TAG]),
}

export const categoriesByParent: Loader<number, Category[]> = {
  name: 'category-children',
  async load({ db }, ids) {
    const children = new Map(ids.map((id) => [id, [] as Category[]]))
    const rows = await db.category.findMany({ where: { parentId: { in: ids } }, orderBy: { name: 'asc' } })
    for (const row of rows) children.get(row.parentId)!.push(toCategory(row))
    return children
  },
  tags: () => [CATEGORIES_TAG],
}

/** The ids of a category and of all beneath it. */
export const categoryFamily: Loader<number, number[]> = {
  name: 'category-family',
  async load({ db }, ids) {
    const families = new Map(ids.map((id) => [id, [] as number[]]))
    const rows = await db.$queryRaw<{ head: number; id: number }[]>`
      WITH RECURSIVE family (head, id) AS (
        SELECT id, id FROM categories WHERE id IN (${join(ids)})
        UNION ALL SELECT head, categories.id FROM family JOIN categories ON parent_id = family.id
      ) SELECT head, id FROM family`
    for (const { head, id } of rows) families.get(Number(head))!.push(Number(id))
    return families
  },
  tags: () => [CATEGORIES_TAG],
}
