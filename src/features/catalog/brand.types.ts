import { Field, ID, InputType, ObjectType } from 'type-graphql'
import { Payload } from '../../graphql/payload.ts'
import { connectionOf } from '../../graphql/relay/connection.ts'
import { Node } from '../../graphql/relay/node.ts'

@ObjectType({ implements: Node, description: 'A maker of products, or a publisher of books.' })
export class Brand {
  rowId!: number

  @Field(() => ID, { description: "The brand's global id." })
  id!: string

  @Field(() => String, { description: 'Unique, whatever the letter case.' })
  name!: string
}

@ObjectType({ description: 'A page of brands.' })
export class BrandConnection extends connectionOf(Brand) {}

@ObjectType({ description: 'The result of creating or renaming a brand.' })
export class BrandPayload extends Payload {
  @Field(() => Brand, { nullable: true, description: 'Null when refused.' })
  brand?: Brand
}

@InputType({ description: 'A new brand.' })
export class CreateBrandInput {
  @Field(() => String, { description: 'Up to 255 characters.' })
  name!: string
}

@InputType({ description: "A brand's new name." })
export class UpdateBrandInput extends CreateBrandInput {
  @Field(() => ID, { description: 'The brand to rename.' })
  id!: string
}
