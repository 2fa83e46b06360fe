import { Arg, Authorized, Ctx, FieldResolver, ID, Mutation, Query, Resolver, Root } from 'type-graphql'
import type { Context } from '../../graphql/context.ts'
import { Input, payload } from '../../graphql/payload.ts'
import { localId } from '../../graphql/relay/global-id.ts'
import { andThen, type MaybeAsync } from '../../platform/maybe-async.ts'
import { productById } from '../catalog/catalog.loaders.ts'
import { Product } from '../catalog/product.types.ts'
import { bookById, bookIdByIsbn, chaptersByBook } from './book.loaders.ts'
import { Book, BookPayload, Category, Chapter, CreateBookInput } from './book.types.ts'
import { categoryById } from './category.loaders.ts'
import { createBook } from './create-book.ts'
import { requireIsbn13 } from './isbn.ts'

export function findBook(ctx: Context, id: string): MaybeAsync<Book | null> {
  return ctx.load(bookById, localId('Book', id))
}

@Resolver(() => Book)
export class BookResolver {
  @Query(() => Book, {
    nullable: true,
    description: 'One book; null when there is none or its product was deleted.',
  })
  book(
    @Arg('id', () => ID, { description: "The book's id." }) id: string,
    @Ctx() ctx: Context,
  ): MaybeAsync<Book | null> {
    return findBook(ctx, id)
  }

  @Query(() => Book, { nullable: true, description: 'The book with this ISBN; null when the shop has none.' })
  bookByIsbn(
    @Arg('isbn', () => String, { description: 'ISBN-10 or ISBN-13, with or without hyphens.' }) isbn: string,
    @Ctx() ctx: Context,
  ): MaybeAsync<Book | null> {
    return andThen(ctx.load(bookIdByIsbn, requireIsbn13(isbn)), (id) => ctx.load(bookById, id))
  }

  @FieldResolver(() => Product, {
    description: 'The side of the book that is priced, stocked, liked and ordered.',
  })
  product(@Root() book: Book, @Ctx() ctx: Context): MaybeAsync<Product | null> {
    return ctx.load(productById, book.rowId)
  }

  @FieldResolver(() => Category, { nullable: true, description: 'The deepest category that holds it.' })
  category(@Root() book: Book, @Ctx() ctx: Context): MaybeAsync<Category | null> {
    return ctx.load(categoryById, book.categoryId)
  }

  @FieldResolver(() => [Chapter], { description: 'The table of contents; empty when unknown.' })
  chapters(@Root() book: Book, @Ctx() ctx: Context): MaybeAsync<Chapter[] | null> {
    return ctx.load(chaptersByBook, book.rowId)
  }

  @Authorized('staff')
  @Mutation(() => BookPayload, { description: 'Adds a book and its product. Staff only.' })
  createBook(@Input(CreateBookInput) input: CreateBookInput, @Ctx() ctx: Context): Promise<BookPayload> {
    return payload(async () => ({ book: await ctx.load(bookById, await createBook(ctx.shop, input)) }))
  }
}

@Resolver(() => Product)
export class ProductBookResolver {
  @FieldResolver(() => Book, { nullable: true, description: 'Set when this product is a book.' })
  book(@Root() product: Product, @Ctx() ctx: Context): MaybeAsync<Book | null> {
    return ctx.load(bookById, product.rowId)
  }
}
