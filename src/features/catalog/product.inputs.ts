import { Field, ID, InputType, Int } from 'type-graphql'
import { DecimalScalar } from '../../graphql/scalars.ts'

@InputType()
abstract class ProductDetailsInput {
  @Field(() => ID, { nullable: true, description: 'An existing brand.' })
  brandId?: string | null

  @Field(() => DecimalScalar, {
    nullable: true,
    description: "With no more decimals than the shop's currency has.",
  })
  price?: string | null

  @Field(() => String, { nullable: true, description: 'Up to 65,535 characters.' })
  description?: string | null

  @Field(() => String, { nullable: true, description: 'An http or https address.' })
  imageUrl?: string | null
}

@InputType({ description: 'A new product.' })
export class CreateProductInput extends ProductDetailsInput {
  @Field(() => String, { description: 'Unique, compared exactly, and up to 255 characters.' })
  sku!: string

  @Field(() => String, { description: 'Up to 1,000 characters.' })
  name!: string

  @Field(() => Int, { defaultValue: 0, description: 'The units on hand.' })
  stock!: number
}

@InputType({ description: 'An omitted field stays as it is; null clears one that may be empty.' })
export class UpdateProductInput extends ProductDetailsInput {
  @Field(() => ID, { description: 'The product to edit.' })
  id!: string

  @Field(() => String, { nullable: true, description: 'Up to 1,000 characters.' })
  name?: string | null
}

@InputType({ description: 'A delivery or a write-off.' })
export class AdjustStockInput {
  @Field(() => ID, { description: 'The product.' })
  productId!: string

  @Field(() => Int, { description: 'The units to add; negative to take away.' })
  delta!: number
}
