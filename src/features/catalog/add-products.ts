import { insertNew } from '../../platform/database/insert-new.ts'
import { join } from '../../platform/database/sql.ts'
import type { Transaction } from '../../platform/write.ts'
import { productSaved } from './catalog.events.ts'
import { BULK_SIZE, recordBulkChange, recordChange } from './record-change.ts'
import { lockProducts } from './select-products.ts'

/** A new product that has passed `productRules`. */
export interface ProductDraft {
  sku: string
  name: string
  description?: string | null
  imageUrl?: string | null
  price?: bigint | null
  stock: number
  brandId?: number | null
  /** Generated products bring their own id and time. */
  id?: number
  updatedAt?: number
}

export async function productIdsBySku(
  { db }: Pick<Transaction, 'db'>,
  skus: readonly string[],
): Promise<Map<string, number>> {
  if (skus.length === 0) return new Map()
  const rows = await db.$queryRaw<{ id: number; sku: string }[]>`
    SELECT id, sku FROM products WHERE sku IN (${join(skus)}) AND deleted = 0`
  return new Map(rows.map(({ id, sku }) => [sku, id]))
}

export async function lastProductId({ db }: Pick<Transaction, 'db'>): Promise<number> {
  const [last] = await db.$queryRaw<{ id: number }[]>`SELECT id FROM products ORDER BY id DESC LIMIT 1`
  return last?.id ?? 0
}

/** Adds products whose SKUs the transaction has found free, and returns their ids in the drafts' order. */
export async function addProducts(tx: Transaction, drafts: readonly ProductDraft[]): Promise<number[]> {
  if (drafts.length === 0) return []
  // SQLite's one writer can number a bulk itself, and need not read the ids back.
  const lastId =
    tx.shop.dialect.name === 'sqlite' && drafts.length > BULK_SIZE ? await lastProductId(tx) : null
  const rows = drafts
    .toSorted((a, b) => (a.sku < b.sku ? -1 : 1))
    .map((draft, index) => ({
      id: draft.id ?? (lastId === null ? null : lastId + index + 1),
      sku: draft.sku,
      name: draft.name,
      description: draft.description ?? null,
      image_url: draft.imageUrl ?? null,
      price: draft.price ?? null,
      stock: draft.stock,
      sold_out: Number(draft.stock === 0),
      brand_id: draft.brandId ?? null,
      created_at: draft.updatedAt ?? tx.now,
      updated_at: draft.updatedAt ?? tx.now,
    }))
  await insertNew(tx, 'products', rows)

  const idsBySku = rows.every(({ id }) => id)
    ? new Map(rows.map(({ sku, id }) => [sku, id!]))
    : await productIdsBySku(
        tx,
        drafts.map(({ sku }) => sku),
      )
  const ids = drafts.map(({ sku }) => idsBySku.get(sku)!)
  for (const id of ids) tx.emit(productSaved, id)
  if (ids.length > BULK_SIZE) recordBulkChange(tx)
  else for (const product of (await lockProducts(tx, ids)).values()) recordChange(tx, null, product)
  return ids
}
