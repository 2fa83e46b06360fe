import type { Shop } from '../../../platform/shop.ts'
import { BATCH_SIZE } from '../index-products.ts'
import { searchTags } from '../search.ts'
import { checkIndexes, CLUSTER_ROLES } from './indexes.ts'
import { sendDocuments } from './send-documents.ts'

/** Sends the oldest waiting changes to the live index and the next one. Returns whether there were any. */
export async function sendQueue(shop: Shop): Promise<boolean> {
  const waiting = await shop.db.searchQueueEntry.findMany({ orderBy: { id: 'asc' }, take: 200 })
  if (waiting.length === 0) return false
  const productIds = new Set<number>()
  const entryIds: bigint[] = []
  for (const entry of waiting) {
    if (productIds.size >= BATCH_SIZE) break
    for (const id of JSON.parse(entry.productIds) as number[]) productIds.add(id)
    entryIds.push(entry.id)
  }
  const sentTo = entryIds.at(-1)!

  // First, because what is sent now would hide what an index has missed.
  await checkIndexes(shop)
  // After the queue: an index that is begun later reads these changes from the database by itself.
  const names = (await shop.db.searchState.findMany({ where: CLUSTER_ROLES })).map(({ name }) => name)
  for (const name of names) await sendDocuments(shop, name, [...productIds], sentTo)
  await shop.write(async (tx) => {
    await tx.db.searchState.updateMany({
      where: { name: { in: names }, sentTo: { lt: sentTo } },
      data: { sentTo },
    })
    await tx.db.searchQueueEntry.deleteMany({ where: { id: { in: entryIds } } })
    tx.touch(searchTags.cluster)
  })
  return true
}
