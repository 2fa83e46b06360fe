import { setTimeout } from 'node:timers/promises'
import type { Shop } from '../../platform/shop.ts'
import { lastProductId } from '../catalog/add-products.ts'
import { recordBulkChange } from '../catalog/record-change.ts'
import { BATCH_SIZE, indexProducts } from './index-products.ts'
import { lockNextProducts } from './lock-next-products.ts'
import { beginBuild, continueBuild } from './opensearch/build-index.ts'
import { clientOf, faultOf } from './opensearch/client.ts'
import { checkIndexes, CLUSTER_ROLES } from './opensearch/indexes.ts'
import { sendQueue } from './opensearch/send-queue.ts'
import { searchTags } from './search.ts'
import { postingsOf } from './sql/postings-of.ts'

/** Gets the id of the last product done, and of the last of all. */
type Report = (done: number, total: number) => void

interface ReindexOptions {
  /** Leaves the database's own index as it is. */
  clusterOnly?: boolean
  /** Stands around each part of the work. */
  progress?: (activity: string, work: (report: Report) => Promise<void>) => Promise<void>
}

/** Rebuilds the shop's indexes while they serve, from where an interrupted run stopped. */
export async function reindexShop(shop: Shop, options: ReindexOptions = {}): Promise<void> {
  const { clusterOnly, progress = (_activity, work) => work(() => {}) } = options
  const hasCluster = shop.settings.OPENSEARCH_URL !== undefined
  if (!hasCluster) await forgetCluster(shop)
  if (!clusterOnly && !(await isBuildingCluster(shop))) {
    await progress('Indexing in the database', (report) => rewriteDatabaseIndex(shop, report))
  }
  if (hasCluster) await progress('Indexing in OpenSearch', (report) => rebuildClusterIndex(shop, report))
}

/**
 * Makes the database's index anew from the catalog. Each batch replaces its old entries in one
 * transaction, so the index is whole at every moment and needs no second copy.
 */
async function rewriteDatabaseIndex(shop: Shop, report: Report): Promise<void> {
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
  await removeOrphans(shop)
  await postingsOf(shop).compact()
  await shop.write(async (tx) => {
    await tx.db.searchState.deleteMany({ where })
    // What was changed by hand is found now, and must not be shown as it was cached.
    recordBulkChange(tx)
  })
}

/** Removes the documents of products whose rows were deleted by hand. */
async function removeOrphans(shop: Shop, after = 0): Promise<void> {
  const rows = await shop.db.$queryRaw<{ id: number }[]>`
    SELECT id FROM search_documents AS document
    WHERE id > ${after} AND NOT EXISTS (SELECT 1 FROM products WHERE products.id = document.id)
    ORDER BY id LIMIT ${BATCH_SIZE}`
  const ids = rows.map(({ id }) => id)
  if (ids.length === 0) return
  await shop.write((tx) => indexProducts(tx, ids))
  await letOthersWrite()
  await removeOrphans(shop, ids.at(-1))
}

/** Builds a new OpenSearch index beside the live one, and switches to it. */
async function rebuildClusterIndex(shop: Shop, report: Report): Promise<void> {
  const client = await clientOf(shop)
  try {
    const total = await lastProductId(shop)
    await checkIndexes(shop)
    const name = await beginBuild(shop)
    for (let done; (done = await continueBuild(shop)) !== null;) report(done, total)
    while (await sendQueue(shop));
    if (!(await shop.db.searchState.findFirst({ where: { role: 'live', name } }))) {
      throw new Error('the new index was lost.')
    }
  } catch (error) {
    throw new Error(faultOf(error as Error), { cause: error })
  } finally {
    await client.close()
  }
}

/**
 * Whether an earlier run finished with the database and was interrupted at OpenSearch. Without a live
 * index, the build may be a gateway's own.
 */
async function isBuildingCluster({ db }: Shop): Promise<boolean> {
  const roles = (await db.searchState.findMany()).map(({ role }) => role)
  return roles.includes('live') && roles.includes('next') && !roles.includes('rewrite')
}

/** Stops queueing changes for a cluster that the shop no longer has. */
function forgetCluster(shop: Shop): Promise<void> {
  return shop.write(async (tx) => {
    await tx.db.searchState.deleteMany({ where: CLUSTER_ROLES })
    await tx.db.searchQueueEntry.deleteMany()
    tx.touch(searchTags.cluster)
  })
}

/** SQLite has one writer, and a waiting process looks for its turn every few milliseconds. */
function letOthersWrite(): Promise<void> {
  return setTimeout(10)
}
