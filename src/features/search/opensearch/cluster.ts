// The shop's indexes in OpenSearch, and writing to them.
import { randomUUID } from 'node:crypto'
import { readPacked } from '../../../platform/database/read-packed.ts'
import { join, sql } from '../../../platform/database/sql.ts'
import type { Shop } from '../../../platform/shop.ts'
import { unpackTerms } from '../sql/postings.ts'
import { clientOf } from './client.ts'

/** Products are never restored, so nothing follows a deletion. */
const DELETED_VERSION = Number.MAX_SAFE_INTEGER
/** No product has this id. The document's version tells how much of the queue the index has seen. */
const MARKER_ID = '0'
const VERSION_CONFLICT = 409
const NOT_FOUND = 404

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

/** Whether the index is there, and is no copy from before it acknowledged this entry of the queue. */
export async function isIntact(shop: Shop, alias: string, sentTo: bigint): Promise<boolean> {
  const client = await clientOf(shop)
  const { body } = await client.get(
    { index: alias, id: MARKER_ID },
    { ignore: [NOT_FOUND], requestTimeout: 2000 },
  )
  return !('error' in body) && BigInt(body._version ?? 0) >= sentTo
}

type Key = string | null
type Columns = [number, number, number, Key, number | null, number | null, number, string]

/**
 * Copies the products' documents as they are now. Their versions let any number of instances do so at
 * once, in any order. With `queuedTo`, they can be found when this returns.
 */
export async function sendDocuments(
  shop: Shop,
  alias: string,
  ids: number[],
  queuedTo?: bigint,
): Promise<void> {
  const rows = await readPacked<Columns>(
    shop.db,
    shop.dialect,
    'id, version, obscurity, CAST(price AS CHAR), year, rating, updated_at, terms',
    sql`SELECT document.*, updated_at FROM search_documents AS document JOIN products USING (id)
      WHERE id IN (${join(ids)})`,
  )
  const put = (_id: string, version: number, document: object): string =>
    `${JSON.stringify({ index: { _id, version, version_type: 'external' } })}\n${JSON.stringify(document)}\n`
  const lines = rows.map(([id, version, obscurity, price, year, rating, updated_at, terms]) =>
    put(String(id), version, { id, obscurity, price, year, rating, updated_at, terms: unpackTerms(terms) }),
  )
  // OpenSearch forgets a deletion's version after a minute, but not an empty document's.
  const onSale = new Set(rows.map(([id]) => id))
  for (const id of ids) if (!onSale.has(id)) lines.push(put(String(id), DELETED_VERSION, {}))
  if (queuedTo) lines.push(put(MARKER_ID, Number(queuedTo), {}))

  const client = await clientOf(shop)
  const { body } = await client.bulk({
    index: alias,
    // The client passes on a text as it is.
    body: lines.join('') as never,
    require_alias: true,
    filter_path: 'errors,items.*.error.type,items.*.status',
  })
  const failed =
    body.errors && body.items.find(({ index }) => index!.error && index!.status !== VERSION_CONFLICT)
  if (failed) throw new Error(`OpenSearch refused a document: ${failed.index!.error!.type}`)
  if (queuedTo) await refresh(shop, alias)
}

export async function refresh(shop: Shop, alias: string): Promise<void> {
  const { indices } = await clientOf(shop)
  const { body } = await indices.refresh({ index: alias })
  if (body._shards.failed > 0) throw new Error('OpenSearch could not refresh every shard.')
}
