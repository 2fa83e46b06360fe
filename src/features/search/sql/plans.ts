// The statements that can answer one search. Which of them is cheapest is for `database-index.ts` to find.
import type { Position } from '../../../graphql/relay/cursor.ts'
import type { Dialect } from '../../../platform/database/dialect.ts'
import { allConditions, empty, join, raw, sql, type Sql } from '../../../platform/database/sql.ts'
import type { Shop } from '../../../platform/shop.ts'
import { LOW_BITS, matchOf, NO_BOOK, PLACE_BITS, placeOf, tiersAhead, tiersOf } from '../search.ts'
import type { Column, Match, Order, Range, Search, Stretch } from '../search.ts'
import { beyond, orderBy, selectKeys } from './keys.ts'
import { postingsOf } from './postings-of.ts'
import { documentMatches, type PlaceScan } from './postings.ts'
import { requiredBits } from './signature.ts'

/** How many index entries cost as much as one document, when their signatures rule most of them out. */
const ENTRIES_PER_DOCUMENT = 16
const BOOKS: Range = { column: 'obscurity', min: 0n, max: BigInt(NO_BOOK - 1) }
const ID_IN_PLACE = raw(`place & ${LOW_BITS}`)

/** Index entries, among which are all of the search's results. */
export interface Source {
  /** The first `limit` of them, with `sortId` and what `passes` needs. */
  select(limit: number): Sql
  passes?: Sql
  /** How many of them cost as much as one document. */
  stride: number
}

export class Plans {
  private readonly match: Match
  /** Those that are worth reading along. */
  private readonly ranges: Range[]
  private readonly bits: bigint

  private constructor(
    private readonly dialect: Dialect,
    private readonly search: Search,
    private readonly selectPlaces: (match: Match, scan: PlaceScan) => Sql,
    private readonly joinInOrder: Sql,
  ) {
    this.match = matchOf(search)
    const keys = [search.order, ...search.ranges.map(({ column }) => column)]
    const impliesBook = keys.includes('year') || keys.includes('rating')
    this.ranges = search.booksOnly && !impliesBook ? [...search.ranges, BOOKS] : search.ranges
    this.bits = requiredBits(this.match)
  }

  static async of(shop: Shop, search: Search): Promise<Plans> {
    const postings = postingsOf(shop)
    const selectPlaces = await postings.selector([matchOf(search), ...tiersOf(search)])
    return new Plans(shop.dialect, search, selectPlaces, postings.joinInOrder)
  }

  /** Whether the postings hold the matches in the order asked for. */
  get followsPostings(): boolean {
    const { order } = this.search
    return this.match.all.length > 0 && (order === 'relevance' || order === 'obscurity')
  }

  /** Whether `inOrder` gives results only. */
  get needsNoCheck(): boolean {
    const { order, ranges, inStock } = this.search
    if (inStock !== null) return false
    return this.followsPostings ? ranges.length === 0 : this.unordered().length === 0 && !isOfProduct(order)
  }

  /** The entries beyond the cursor in the order asked for, with their `sortKey`. */
  inOrder(stretch: Stretch): Source {
    const { order } = this.search
    if (this.followsPostings) return { select: (limit) => this.selectTiers(stretch, limit), stride: 1 }
    if (!isOfProduct(order)) return this.alongIndex(order as Column, stretch)
    const table = this.dialect.indexed('products', `products_by_${order}`)
    return {
      select: (limit) => selectKeys(this.dialect, { table, column: order }, { ...stretch, limit }),
      stride: 1,
    }
  }

  /** The other sources, whose results have to be sorted. */
  unordered(): Source[] {
    const { order } = this.search
    const hasTerms = this.match.all.length > 0
    // With any terms, their postings leave out what is no book.
    const columns = (hasTerms ? this.search.ranges : this.ranges).map(({ column }) => column)
    const whole = { from: null, descending: false, limit: 0 }
    const sources = columns
      .filter((column) => column !== order)
      .map((column) => this.alongIndex(column, whole))
    if (!hasTerms || this.followsPostings) return sources
    const select = (limit: number): Sql =>
      sql`SELECT ${ID_IN_PLACE} AS sortId FROM (${this.places(this.match, null, false, limit)}) AS matches`
    return [{ select, stride: 1 }, ...sources]
  }

  /** `FROM` and `WHERE` for the results among the first entries of a source, which keep its order. */
  results(source: Source, entries: number, condition?: Sql): Sql {
    const { inStock, order } = this.search
    const needsProduct = inStock !== null || isOfProduct(order)
    return sql`
      FROM (${source.select(entries)}) AS entry
      ${this.joinInOrder} search_documents AS document ON document.id = entry.sortId
      ${needsProduct ? sql`${this.joinInOrder} products ON products.id = document.id` : empty}
      WHERE ${allConditions([
        source.passes,
        documentMatches(this.match),
        ...this.search.ranges.map(within),
        this.search.booksOnly && within(BOOKS),
        inStock !== null && (inStock ? sql`stock > 0` : sql`stock = 0`),
        condition,
      ])}`
  }

  /** The page, from a source that has fewer than so many entries. */
  sorted(source: Source, entries: number, { from, descending, limit }: Stretch): Sql {
    const key = this.keyOfDocument()
    const ahead = from && sql`(${join(beyond(key, raw('document.id'), from, descending), ' OR ')})`
    return sql`
      SELECT ${key} AS sortKey, document.id AS sortId ${this.results(source, entries, ahead ?? undefined)}
      ${orderBy(descending)} LIMIT ${limit}`
  }

  private keyOfDocument(): Sql {
    const { order } = this.search
    if (isOfProduct(order)) return raw(order)
    if (order !== 'relevance') return raw(`document.${order}`)
    const tiers = tiersOf(this.search).map(
      (match, tier) => sql`WHEN ${documentMatches(match)} THEN ${raw(String(BigInt(tier) << PLACE_BITS))}`,
    )
    return sql`(document.obscurity + CASE ${join(tiers, ' ')} END)`
  }

  private selectTiers(stretch: Stretch, limit: number): Sql {
    const tiers = tiersAhead(this.search, stretch).map(
      ({ match, base, from }) => sql`
        SELECT (place >> ${raw(`${PLACE_BITS}) + ${base}`)} AS sortKey, ${ID_IN_PLACE} AS sortId
        FROM (${this.places(match, from, stretch.descending, limit)}) AS tier`,
    )
    if (tiers.length === 0) return sql`SELECT 0 AS sortKey, 0 AS sortId LIMIT 0`
    // Without ORDER BY, a tier is read only when those before it leave room.
    return sql`${join(tiers, ' UNION ALL ')} LIMIT ${limit}`
  }

  private places(match: Match, from: Position | null, descending: boolean, limit: number): Sql {
    const last = placeOf(this.search.booksOnly ? BOOKS.max : NO_BOOK, NO_BOOK)
    const cursor = from && placeOf(from.key, from.id)
    const min = cursor !== null && !descending ? cursor + 1n : 0n
    const max = cursor !== null && descending && cursor <= last ? cursor - 1n : last
    return this.selectPlaces(match, { min, max, descending, limit })
  }

  private alongIndex(column: Column, stretch: Stretch): Source {
    const table = this.dialect.indexed('search_documents', `search_documents_by_${column}`)
    const range = this.ranges.find((range) => range.column === column)
    const select = (limit: number): Sql =>
      selectKeys(this.dialect, { table, column, ...range, also: 'signature' }, { ...stretch, limit })
    if (this.bits === 0n) return { select, stride: 1 }
    return {
      select,
      passes: sql`entry.signature & ${this.bits} = ${this.bits}`,
      stride: ENTRIES_PER_DOCUMENT,
    }
  }
}

function isOfProduct(order: Order): order is 'updated_at' | 'like_count' {
  return order === 'updated_at' || order === 'like_count'
}

function within({ column, min, max }: Range): Sql {
  return sql`document.${raw(column)} BETWEEN ${min} AND ${max}`
}
