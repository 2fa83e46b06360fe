import { Field, ObjectType } from 'type-graphql'
import type { Amount } from '../platform/currency.ts'
import { DecimalScalar } from './scalars.ts'

@ObjectType({ description: "An amount in the shop's currency." })
export class Money implements Amount {
  @Field(() => DecimalScalar, {
    description: 'With all the decimals of the currency: "9.90", or "13500" in KRW.',
  })
  amount!: string

  @Field(() => String, { description: 'The ISO 4217 code.' })
  currencyCode!: string
}
