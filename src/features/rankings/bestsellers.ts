import type { Context } from '../../graphql/context.ts'
import { localId } from '../../graphql/relay/global-id.ts'
import { checkPageSize } from '../../graphql/relay/paginate.ts'
import type { Reading } from '../../platform/cache/cache.ts'
import type { Dialect } from '../../platform/database/dialect.ts'
import { empty, join, sql, type Sql } from '../../platform/database/sql.ts'
import { CATEGORIES_TAG, categoryFamily } from '../books/category.loaders.ts'
import { catalogTags } from '../catalog/catalog.tags.ts'
import { periodBefore, periodOn, type Period } from './periods.ts'
import { salesTag, SHELVES_TAG } from './ranking.tags.ts'
import type { BestsellersArgs, Ranking } from './ranking.types.ts'
import { areFew, selectScores, thenJoin, toEntries, type Score } from './scores.ts'

/** The books of a category and its subcategories. */
interface Shelf {
  id: number
  categoryIds: number[]
  isSmall: boolean
}

const SHELF_TAGS = [catalogTags.bulk, CATEGORIES_TAG, SHELVES_TAG]

export async function bestsellers(ctx: Context, args: BestsellersArgs): Promise<Ranking> {
  const { first } = args
  checkPageSize('first', first)
  const period = args.on
    ? periodOn(args.period, args.on)
    : periodBefore(periodOn(args.period, ctx.today().date))
  const { from, to } = period
  const categoryId = localId('Category', args.categoryId ?? null, 'categoryId')
  const shelf = categoryId === null ? null : await shelfOf(ctx, categoryId)
  if (shelf?.categoryIds.length === 0) return { from, to, entries: [] }

  const sold = await ctx.read(topSellers(period, shelf, first))
  const others = sold.length < first ? await ctx.read(newestOnSale(shelf, first)) : []
  const fillers = others.filter((other) => !sold.some(({ id }) => id === other.id))
  return { from, to, entries: await toEntries(ctx, [...sold, ...fillers].slice(0, first)) }
}

async function shelfOf(ctx: Context, id: number): Promise<Shelf> {
  const categoryIds = (await ctx.load(categoryFamily, id))!
  if (categoryIds.length === 0) return { id, categoryIds, isSmall: true }
  // This only chooses a plan, so no write needs to spoil it.
  const isSmall = await ctx.read({
    key: `small-shelf:${id}`,
    tags: [catalogTags.bulk],
    load: ({ db, dialect }) =>
      areFew(db, sql`FROM ${byCategory(dialect)} WHERE category_id IN (${join(categoryIds)})`),
  })
  return { id, categoryIds, isSmall }
}

function topSellers(period: Period, shelf: Shelf | null, first: number): Reading<Score[]> {
  return {
    key: `top-sellers:${period.key}:${shelf?.id}:${first}`,
    tags: [salesTag(period), catalogTags.deleted, ...(shelf ? SHELF_TAGS : [catalogTags.bulk])],
    load({ db, dialect }) {
      const ranked = dialect.indexed('sales', 'sales_by_amount')
      const tables = !shelf
        ? ranked
        : shelf.isSmall
          ? sql`${byCategory(dialect)} ${thenJoin(dialect)} sales ON sales.product_id = books.product_id`
          : sql`${ranked} ${thenJoin(dialect)} books ON books.product_id = sales.product_id`
      return selectScores(
        db,
        sql`SELECT id, amount AS score FROM ${tables} ${thenJoin(dialect)} products ON id = sales.product_id
          WHERE period = ${period.key} AND amount > 0 AND deleted = 0 ${onShelf(shelf)}
          ORDER BY amount DESC, sales.product_id LIMIT ${first}`,
      )
    },
  }
}

function newestOnSale(shelf: Shelf | null, first: number): Reading<Score[]> {
  return {
    key: `newest-on-sale:${shelf?.id}:${first}`,
    tags: [catalogTags.list('price', null), ...(shelf ? SHELF_TAGS : [catalogTags.bulk])],
    load({ db, dialect }) {
      const books = shelf?.isSmall ? byCategory(dialect) : sql`books`
      const tables = shelf ? sql`${books} ${thenJoin(dialect)} products ON id = product_id` : sql`products`
      return selectScores(
        db,
        sql`SELECT id, 0 AS score FROM ${tables} WHERE deleted = 0 AND price IS NOT NULL ${onShelf(shelf)}
          ORDER BY ${shelf ? sql`product_id` : sql`id`} DESC LIMIT ${first}`,
      )
    },
  }
}

function byCategory(dialect: Dialect): Sql {
  return dialect.indexed('books', 'books_by_category')
}

function onShelf(shelf: Shelf | null): Sql {
  if (!shelf) return empty
  // Adding 0 keeps the planner from reading a large shelf through its index.
  return sql`AND ${shelf.isSmall ? sql`category_id` : sql`category_id + 0`} IN (${join(shelf.categoryIds)})`
}
