import { Arg, Authorized, Ctx, FieldResolver, ID, Int, Mutation, Query, Resolver, Root } from 'type-graphql'
import type { Context } from '../../graphql/context.ts'
import { DeletePayload, deletion, IdInput, Input, payload } from '../../graphql/payload.ts'
import { localId } from '../../graphql/relay/global-id.ts'
import { andThen, type MaybeAsync } from '../../platform/maybe-async.ts'
import { adjustStock } from './adjust-stock.ts'
import { Brand } from './brand.types.ts'
import { brandById, productById, productIdBySku } from './catalog.loaders.ts'
import { productRules } from './catalog.rules.ts'
import { createProduct } from './create-product.ts'
import { deleteProduct } from './delete-product.ts'
import { AdjustStockInput, CreateProductInput, UpdateProductInput } from './product.inputs.ts'
import { Product, ProductConnection, ProductPayload } from './product.types.ts'
import { updateProduct } from './update-product.ts'

export function findProduct(ctx: Context, id: string): MaybeAsync<Product | null> {
  return ctx.load(productById, localId('Product', id))
}

@Resolver(() => Product)
export class ProductResolver {
  @Query(() => Product, {
    nullable: true,
    description: 'One product; null when there is none or it was deleted.',
  })
  product(
    @Arg('id', () => ID, { description: "The product's id." }) id: string,
    @Ctx() ctx: Context,
  ): MaybeAsync<Product | null> {
    return findProduct(ctx, id)
  }

  @Query(() => Product, { nullable: true, description: 'The product with exactly this SKU.' })
  productBySku(
    @Arg('sku', () => String, { description: 'Letter case and spaces count.' }) sku: string,
    @Ctx() ctx: Context,
  ): MaybeAsync<Product | null> {
    const possibleSku = productRules.shape.sku.safeParse(sku).data ?? null
    return andThen(ctx.load(productIdBySku, possibleSku), (id) => ctx.load(productById, id))
  }

  @FieldResolver(() => Brand, { nullable: true, description: "Its maker, or a book's publisher." })
  brand(@Root() product: Product, @Ctx() ctx: Context): MaybeAsync<Brand | null> {
    return ctx.load(brandById, product.brandId)
  }

  @Authorized('staff')
  @Mutation(() => ProductPayload, { description: 'Adds a product. Staff only.' })
  createProduct(
    @Input(CreateProductInput) input: CreateProductInput,
    @Ctx() ctx: Context,
  ): Promise<ProductPayload> {
    return payload(async () => ({ product: await createProduct(ctx.shop, input) }))
  }

  @Authorized('staff')
  @Mutation(() => ProductPayload, { description: 'Edits a product. Staff only.' })
  updateProduct(
    @Input(UpdateProductInput) input: UpdateProductInput,
    @Ctx() ctx: Context,
  ): Promise<ProductPayload> {
    return payload(async () => ({ product: await updateProduct(ctx.shop, input) }))
  }

  @Authorized('staff')
  @Mutation(() => ProductPayload, {
    description: 'Adds to or takes from stock, so it cannot overwrite a sale made meanwhile. Staff only.',
  })
  adjustStock(
    @Input(AdjustStockInput) { productId, delta }: AdjustStockInput,
    @Ctx() ctx: Context,
  ): Promise<ProductPayload> {
    return payload(async () => ({
      product: await adjustStock(ctx.shop, localId('Product', productId, 'productId'), delta),
    }))
  }

  @Authorized('staff')
  @Mutation(() => DeletePayload, {
    description: 'Hides the product everywhere but in past orders. Staff only.',
  })
  deleteProduct(@Input(IdInput) { id }: IdInput, @Ctx() ctx: Context): Promise<DeletePayload> {
    return deletion(id, () => deleteProduct(ctx.shop, localId('Product', id, 'id')))
  }
}

@Resolver(() => ProductConnection)
export class ProductConnectionResolver {
  @FieldResolver(() => Int, { description: 'The length of the whole list. Counted only when asked for.' })
  totalCount(@Root() connection: ProductConnection): MaybeAsync<number> {
    return connection.count()
  }
}
