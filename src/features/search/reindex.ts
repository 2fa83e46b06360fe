import { setTimeout } from 'node:timers/promises'
import type { Shop } from '../../platform/shop.ts'
import { indexProducts } from './index-products.ts'
import { lockNextProducts } from './lock-next-products.ts'
import { beginBuild, continueBuild } from './opensearch/build-index.ts'
import { clientOf } from './opensearch/cluster.ts'
import { checkIndexes, sendQueue } from './opensearch/send-queue.ts'
import { searchTags } from './search.ts'
import { postingsOf } from './sql/postings-of.ts'

/** Gets the id of the last product done, and of the last of all. */
type Report = (done: number, total: number) => void

/**
 * Makes the database's index anew from the catalog. Each batch replaces its old entries in one
 * transaction, so the index is whole at every moment and needs no second copy.
 */
export async function rewriteDatabaseIndex(shop: Shop, report: Report): Promise<void> {
  const { db, dialect } = shop
  const where = { role: 'rewrite' }
  await db.$executeRaw`${dialect.insertIgnore} search_state (role, name) VALUES (${where.role}, 'database')`
  const total = await lastProductId(shop)
  for (let done = (await db.searchState.findUnique({ where }))?.builtTo ?? total; done < total;) {
    report(done, total)
    done = await shop.write(async (tx) => {
      const ids = await lockNextProducts(tx, done)
      await indexProducts(tx, ids)
      const builtTo = ids.at(-1) ?? total
      await tx.db.searchState.updateMany({ where, data: { builtTo } })
      return builtTo
    })
    await letOthersWrite()
  }
  while (await shop.write((tx) => postingsOf(shop).compact(tx.db))) await letOthersWrite()
  await db.searchState.deleteMany({ where })
}

/** Builds a new OpenSearch index beside the live one, and switches to it. */
export async function rebuildClusterIndex(shop: Shop, report: Report): Promise<void> {
  try {
    const total = await lastProductId(shop)
    await checkIndexes(shop)
    await beginBuild(shop)
    for (let done; (done = await continueBuild(shop)) !== null;) report(done, total)
    while (await sendQueue(shop));
    if (!(await shop.db.searchState.findUnique({ where: { role: 'live' } }))) {
      throw new Error('the new index was lost.')
    }
  } catch (error) {
    throw new Error(`OpenSearch: ${(error as Error).message}`, { cause: error })
  } finally {
    await (await clientOf(shop)).close()
  }
}

/** Whether an earlier run finished with the database and was interrupted at OpenSearch. */
export async function isBuildingCluster({ db }: Shop): Promise<boolean> {
  const roles = (await db.searchState.findMany()).map(({ role }) => role)
  return roles.includes('next') && !roles.includes('rewrite')
}

/** Stops queueing changes for a cluster that the shop no longer has. */
export function forgetCluster(shop: Shop): Promise<void> {
  return shop.write(async (tx) => {
    await tx.db.searchState.deleteMany({ where: { role: { in: ['live', 'next'] } } })
    await tx.db.searchQueueEntry.deleteMany()
    tx.touch(searchTags.cluster)
  })
}

async function lastProductId({ db }: Shop): Promise<number> {
  return (await db.product.findFirst({ orderBy: { id: 'desc' }, select: { id: true } }))?.id ?? 0
}

/** SQLite has one writer, and a waiting process looks for its turn every few milliseconds. */
function letOthersWrite(): Promise<void> {
  return setTimeout(10)
}
