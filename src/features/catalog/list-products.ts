import type { Context } from '../../graphql/context.ts'
import type { Connection } from '../../graphql/relay/connection.ts'
import { localId } from '../../graphql/relay/global-id.ts'
import { keysetPage } from '../../graphql/relay/keyset.ts'
import { sql } from '../../platform/database/sql.ts'
import type { MaybeAsync } from '../../platform/maybe-async.ts'
import { productById } from './catalog.loaders.ts'
import { catalogTags, type Facet } from './catalog.tags.ts'
import type { Product, ProductsArgs, ProductSort } from './product.types.ts'

/** Each column has two indexes: `products_by_COLUMN` and `products_by_brand_COLUMN`. */
export const productOrders: Record<ProductSort, { column: string; descending: boolean; facet: Facet }> = {
  LATEST: { column: 'updated_at', descending: true, facet: 'edited' },
  LIKES_DESC: { column: 'like_count', descending: true, facet: 'likes' },
  PRICE_ASC: { column: 'price', descending: false, facet: 'price' },
  PRICE_DESC: { column: 'price', descending: true, facet: 'price' },
}

export function listProducts(ctx: Context, args: ProductsArgs): MaybeAsync<Connection<Product>> {
  const { column, descending, facet } = productOrders[args.sort]
  const brandId = localId('Brand', args.filter?.brandId ?? null, 'filter', 'brandId')
  const minPrice = ctx.currency.parseOptional(args.filter?.minPrice ?? null, 'filter', 'minPrice')
  const maxPrice = ctx.currency.parseOptional(args.filter?.maxPrice ?? null, 'filter', 'maxPrice')
  const inStock = args.filter?.inStock ?? null

  const facets = [facet]
  if (minPrice !== null || maxPrice !== null) facets.push('price')
  if (inStock !== null) facets.push('in-stock')

  return keysetPage(
    ctx,
    {
      sort: `Product.${args.sort}`,
      scope: `${brandId}:${minPrice}:${maxPrice}:${inStock}`,
      key: column,
      id: 'id',
      descending,
      tags: [catalogTags.bulk, ...facets.map((facet) => catalogTags.list(facet, brandId))],
      source: () => ({
        from: ctx.dialect.indexed('products', `products_by_${brandId === null ? '' : 'brand_'}${column}`),
        where: [
          sql`deleted = 0`,
          brandId !== null && sql`brand_id = ${brandId}`,
          facet === 'price' && sql`price IS NOT NULL`,
          minPrice !== null && sql`price >= ${minPrice}`,
          maxPrice !== null && sql`price <= ${maxPrice}`,
          inStock !== null && (inStock ? sql`stock > 0` : sql`stock = 0`),
        ],
      }),
    },
    args,
    productById,
  )
}
