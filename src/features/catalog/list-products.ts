import type { Context } from '../../graphql/context.ts'
import type { Connection } from '../../graphql/relay/connection.ts'
import type { Position } from '../../graphql/relay/cursor.ts'
import { localId } from '../../graphql/relay/global-id.ts'
import { countAll, keysetPage, selectPositions, type Keyset } from '../../graphql/relay/keyset.ts'
import { paginate, type SortedList } from '../../graphql/relay/paginate.ts'
import type { Reading } from '../../platform/cache/cache.ts'
import type { MaybeAsync } from '../../platform/maybe-async.ts'
import { productById } from './catalog.loaders.ts'
import { catalogTags, type Facet } from './catalog.tags.ts'
import { cheapestSource, inAnyOrder, inOrder, type Filter } from './product-indexes.ts'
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
  const hasPriceRange = minPrice !== null || maxPrice !== null
  const filter = { brandId, needsPrice: hasPriceRange || facet === 'price', minPrice, maxPrice, inStock }

  const scope = `${brandId}:${minPrice}:${maxPrice}:${inStock}`
  const keyset: Keyset = {
    sort: `Product.${args.sort}`,
    scope,
    key: column,
    id: 'id',
    descending,
    tags: [catalogTags.bulk, catalogTags.list(facet, brandId)],
    source: () => inOrder(ctx.dialect, column, filter),
    count: () => countOf(filter, scope),
  }
  if (!hasPriceRange && inStock === null) return keysetPage(ctx, keyset, args, productById)
  return paginate(ctx, filtered(ctx, keyset, filter), args, productById)
}

/** Read a page at a time: the matches may stand far apart, so that reading ahead would multiply the cost. */
function filtered(ctx: Context, keyset: Keyset, filter: Filter): SortedList {
  const { sort, scope, key } = keyset
  return {
    sort,
    descending: keyset.descending,
    count: () => ctx.read(countOf(filter, scope)),
    scan: (from, descending, limit) =>
      ctx.read({
        key: `page:${sort}:${scope}:${from?.key}:${from?.id}:${descending}:${limit}`,
        tags: [...keyset.tags, ...tagsOf(filter)],
        async load(shop) {
          const [ahead, start] = key === 'price' ? withOneStart(filter, from, descending) : [filter, from]
          const source = await cheapestSource(shop, key!, ahead)
          return selectPositions(shop, { ...keyset, source: () => source }, start, descending, limit)
        },
      }),
  }
}

/** Of a cursor and a price limit on one side SQLite seeks to either, so only the nearer one may be named. */
function withOneStart(filter: Filter, from: Position | null, descending: boolean): [Filter, Position | null] {
  const side = descending ? 'maxPrice' : 'minPrice'
  const limit = filter[side]
  if (!from || limit === null) return [filter, from]
  const isInside = descending ? from.key <= limit : from.key >= limit
  return isInside ? [{ ...filter, [side]: null }, from] : [filter, null]
}

/** It reads every match, so all sorts share it, and it outlasts the likes and edits that only move products. */
function countOf(filter: Filter, scope: string): Reading<number> {
  const { brandId, needsPrice } = filter
  return {
    key: `product-count:${scope}:${needsPrice}`,
    tags: [
      catalogTags.bulk,
      ...(brandId === null
        ? [catalogTags.added, catalogTags.deleted]
        : [catalogTags.list('edited', brandId)]),
      ...tagsOf(filter),
    ],
    load: (shop) => countAll(shop, { source: () => inAnyOrder(shop.dialect, filter) }),
  }
}

function tagsOf({ brandId, needsPrice, inStock }: Filter): string[] {
  return [
    ...(needsPrice ? [catalogTags.list('price', brandId)] : []),
    ...(inStock === null ? [] : [catalogTags.list('in-stock', brandId)]),
  ]
}
