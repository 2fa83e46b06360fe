// The shop's indexes in OpenSearch.
import { randomUUID } from 'node:crypto'
import type { Shop } from '../../../platform/shop.ts'
import { searchTags } from '../search.ts'
import { clientOf } from './client.ts'

/** No product has this id. The document's version tells how much of the queue the index has seen. */
export const MARKER_ID = '0'
const NOT_FOUND = 404

/** The rows of `search_state` that name one. */
export const CLUSTER_ROLES = { role: { in: ['live', 'next'] } }

const prefixOf = (shop: Shop): string => `shelfgate-${shop.id}-`

/** Returns an alias. Writes insist on one, so that none can create a lost index anew, nearly empty. */
export async function createIndex(shop: Shop): Promise<string> {
  const alias = `${prefixOf(shop)}${Date.now()}-${randomUUID().slice(0, 8)}`
  const long = { type: 'long' } as const
  const { indices } = await clientOf(shop)
  await indices.create({
    index: `${alias}-data`,
    body: {
      aliases: { [alias]: {} },
      settings: {
        index: {
          number_of_shards: 1,
          auto_expand_replicas: '0-1',
          // In this order a search stops at the end of its page.
          sort: { field: ['obscurity', 'id'], order: ['asc', 'asc'] },
        },
      },
      mappings: {
        dynamic: 'strict',
        _source: { enabled: false },
        properties: {
          terms: { type: 'keyword', doc_values: false },
          ...{ id: long, obscurity: long, price: long, year: long, rating: long, updated_at: long },
        },
      },
    },
  })
  return alias
}

/** Deletes the shop's indexes whose alias passes the test. */
export async function deleteIndexes(shop: Shop, isObsolete: (alias: string) => boolean): Promise<void> {
  const { indices } = await clientOf(shop)
  const { body } = await indices.getAlias({ index: `${prefixOf(shop)}*` })
  const index = Object.keys(body).filter((name) => isObsolete(name.replace(/-data$/, '')))
  if (index.length > 0) await indices.delete({ index, ignore_unavailable: true })
}

/** Forgets an index that was lost or set back, which makes the gateway build another. */
export async function checkIndexes(shop: Shop): Promise<void> {
  for (const { name, sentTo } of await shop.db.searchState.findMany({ where: CLUSTER_ROLES })) {
    if (await isIntact(shop, name, sentTo)) continue
    await shop.write(async (tx) => {
      const { count } = await tx.db.searchState.deleteMany({ where: { name } })
      if (count > 0) shop.log.warn(`The OpenSearch index ${name} is missing or out of date`)
      tx.touch(searchTags.cluster)
    })
  }
}

/** Whether the index is there, and is no copy from before it acknowledged this entry of the queue. */
async function isIntact(shop: Shop, alias: string, sentTo: bigint): Promise<boolean> {
  const client = await clientOf(shop)
  const { body } = await client.get(
    { index: alias, id: MARKER_ID },
    { ignore: [NOT_FOUND], requestTimeout: 2000 },
  )
  return !('error' in body) && BigInt(body._version ?? 0) >= sentTo
}

export async function refresh(shop: Shop, alias: string): Promise<void> {
  const { indices } = await clientOf(shop)
  const { body } = await indices.refresh({ index: alias })
  if (body._shards.failed > 0) throw new Error('OpenSearch could not refresh every shard.')
}
