import type { Context } from '../../graphql/context.ts'
import { scanHead } from '../../graphql/relay/heads.ts'
import type { SortedList } from '../../graphql/relay/paginate.ts'
import type { Shop } from '../../platform/shop.ts'
import { catalogTags } from '../catalog/catalog.tags.ts'
import { withFailover } from './opensearch/failover.ts'
import { searchTags, type Search, type SearchIndex } from './search.ts'
import { databaseIndex } from './sql/database-index.ts'

/** A search as a cached list. Every index gives the same positions, so the cache does not care which one did. */
export function resultsOf(ctx: Context, search: Search): Pick<SortedList, 'scan' | 'count'> {
  if (search.query?.tokens.length === 0) return { scan: () => [], count: () => 0 }
  const name = `search:${nameOf(search)}`
  const tags = tagsOf(search)
  return {
    scan(from, descending, limit) {
      // Many people page through one shelf, but few go past the first page of a query.
      if (!search.query) {
        return scanHead(
          ctx,
          {
            name,
            tags,
            descending,
            select: (shop, from, limit) => databaseIndex(shop).scan(search, { from, descending, limit }),
          },
          from,
          limit,
        )
      }
      const key = `page:${from?.key}:${from?.id}:${descending}:${limit}:${name}`
      return ctx.read({ key, tags, load: (shop) => indexOf(shop).scan(search, { from, descending, limit }) })
    },
    count: () =>
      ctx.read({
        key: `count:${name}`,
        tags,
        load: (shop) => (search.query ? indexOf : databaseIndex)(shop).count(search),
      }),
  }
}

function indexOf(shop: Shop): SearchIndex {
  return shop.settings.OPENSEARCH_URL ? withFailover(shop) : databaseIndex(shop)
}

export function nameOf({ query, facets, ranges, booksOnly, inStock, order }: Search): string {
  const bounds = ranges.map(({ column, min, max }) => `${column} ${min} ${max}`)
  return [order, booksOnly, inStock, facets, bounds, query?.wholeTitle, query?.tokens].join(':')
}

/** A sale or a like spoils only the lists that ask about it. */
export function tagsOf({ inStock, order }: Search): string[] {
  const tags = [searchTags.documents, catalogTags.bulk]
  if (inStock !== null) tags.push(catalogTags.list('in-stock', null))
  if (order === 'like_count') tags.push(catalogTags.list('likes', null))
  return tags
}
