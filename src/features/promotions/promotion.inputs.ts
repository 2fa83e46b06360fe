import { Field, Float, ID, InputType, Int } from 'type-graphql'
import { DateTimeScalar } from '../../graphql/scalars.ts'

@InputType({ description: 'A prize and its number.' })
class RewardInput {
  @Field(() => String, { description: 'Up to 255 characters.' })
  name!: string

  @Field(() => Int, { description: 'From 1 to 1,000,000,000.' })
  quantity!: number
}

@InputType({ description: 'A new prize draw.' })
export class CreatePromotionInput {
  @Field(() => String, { description: 'Up to 255 characters.' })
  title!: string

  @Field(() => DateTimeScalar, { description: 'When it begins.' })
  startsAt!: number

  @Field(() => DateTimeScalar, { description: 'When it is over; after `startsAt`.' })
  endsAt!: number

  @Field(() => Float, { defaultValue: 0.3, description: "Each entry's chance of a reward, from 0 to 1." })
  winProbability!: number

  @Field(() => [RewardInput], { description: 'From 1 to 100 kinds.' })
  rewards!: RewardInput[]
}

@InputType({ description: 'Names one promotion.' })
export class EnterPromotionInput {
  @Field(() => ID, { description: "The promotion's id." })
  promotionId!: string
}
