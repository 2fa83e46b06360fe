import { globalId } from '../../graphql/relay/global-id.ts'
import type { Loader } from '../../platform/cache/cache.ts'
import { sql } from '../../platform/database/sql.ts'
import type { Brand } from './brand.types.ts'
import { catalogTags } from './catalog.tags.ts'
import type { Product } from './product.types.ts'
import { selectProducts } from './select-products.ts'

export const productById: Loader<number, Product> = {
  name: 'product',
  async load(shop, ids) {
    const products = await selectProducts(shop, shop.db, sql`id IN (${shop.dialect.ids(ids)})`)
    return products.map((product) => [product.rowId, product])
  },
  tags: (id) => [catalogTags.product(id), catalogTags.bulk],
}

export const productIdBySku: Loader<string, number> = {
  name: 'sku',
  async load({ db }, skus) {
    const rows = await db.product.findMany({
      where: { sku: { in: skus }, deleted: 0 },
      select: { id: true, sku: true },
    })
    return rows.map(({ id, sku }) => [sku, id])
  },
  tags: (_sku, id) => [id === null ? catalogTags.added : catalogTags.deleted, catalogTags.bulk],
}

export function toBrand({ id, name }: { id: number; name: string }): Brand {
  return { rowId: id, id: globalId('Brand', id), name }
}

export const brandById: Loader<number, Brand> = {
  name: 'brand',
  async load({ db, dialect }, ids) {
    const rows = await db.$queryRaw<
      { id: number; name: string }[]
    >`SELECT id, name FROM brands WHERE id IN (${dialect.ids(ids)})`
    return rows.map((row) => [row.id, toBrand(row)])
  },
  tags: (id, brand) => [brand ? catalogTags.brand(id) : catalogTags.brands],
}
