import type { Transaction } from '../../platform/write.ts'
import { nameKey } from '../catalog/catalog.rules.ts'
import { findOrCreate } from '../catalog/find-or-create.ts'
import { CATEGORIES_TAG, ROOT } from './category.loaders.ts'

/** The id at the end of each path, null for an empty one. All paths go down the tree together, a level at a time. */
export async function findOrCreateCategories(
  tx: Transaction,
  paths: readonly (readonly string[])[],
): Promise<(number | null)[]> {
  const distinct = new Map(paths.map((path) => [path.join('\0'), { path, id: ROOT }]))
  let walkers = [...distinct.values()]
  for (let level = 0; (walkers = walkers.filter(({ path }) => level < path.length)).length > 0; level++) {
    const rows = walkers.map(({ path, id }) => ({
      parent_id: id,
      name: path[level]!,
      name_key: nameKey(`${id}:${path[level]}`),
    }))
    const ids = await findOrCreate(tx, 'categories', rows, CATEGORIES_TAG)
    walkers.forEach((walker, index) => (walker.id = ids[index]!))
  }
  return paths.map((path) => (path.length === 0 ? null : distinct.get(path.join('\0'))!.id))
}
