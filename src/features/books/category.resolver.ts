import { Arg, Ctx, FieldResolver, ID, Query, Resolver, Root } from 'type-graphql'
import type { Context } from '../../graphql/context.ts'
import { localId } from '../../graphql/relay/global-id.ts'
import type { MaybeAsync } from '../../platform/maybe-async.ts'
import { Category } from './book.types.ts'
import { categoriesByParent, categoryById, ROOT } from './category.loaders.ts'

export function findCategory(ctx: Context, id: string): MaybeAsync<Category | null> {
  return ctx.load(categoryById, localId('Category', id))
}

@Resolver(() => Category)
export class CategoryResolver {
  @Query(() => [Category], { description: 'The children of a category, by name.' })
  categories(
    @Arg('parentId', () => ID, { nullable: true, description: 'Without it, the roots.' })
    parentId: string | null | undefined,
    @Ctx() ctx: Context,
  ): MaybeAsync<Category[] | null> {
    return ctx.load(categoriesByParent, localId('Category', parentId, 'parentId') ?? ROOT)
  }

  @FieldResolver(() => Category, { nullable: true, description: 'Null for a root.' })
  parent(@Root() category: Category, @Ctx() ctx: Context): MaybeAsync<Category | null> {
    return ctx.load(categoryById, category.parentId)
  }

  @FieldResolver(() => [Category], { description: 'The categories directly beneath it, by name.' })
  children(@Root() category: Category, @Ctx() ctx: Context): MaybeAsync<Category[] | null> {
    return ctx.load(categoriesByParent, category.rowId)
  }
}
