import { ArgsType, Field, ID, InputType, Int, ObjectType } from 'type-graphql'
import { describedEnum } from '../../graphql/enum.ts'
import { Money } from '../../graphql/money.ts'
import { Payload } from '../../graphql/payload.ts'
import { connectionOf, PageArgs } from '../../graphql/relay/connection.ts'
import { Node } from '../../graphql/relay/node.ts'
import { DateTimeScalar } from '../../graphql/scalars.ts'
import { orderStatuses, type OrderStatus } from './order.status.ts'

const OrderStatusEnum = describedEnum('OrderStatus', 'Where an order stands.', orderStatuses)

@ObjectType({ description: 'Where an order is sent.' })
@InputType('AddressInput', { description: 'Where to send an order. Each part is up to 255 characters.' })
export class Address {
  @Field(() => String, { description: 'Who receives it.' })
  recipient!: string

  @Field(() => String, { description: 'The street and number.' })
  line1!: string

  @Field(() => String, { nullable: true, description: 'A flat, a floor or a company.' })
  line2?: string | null

  @Field(() => String, { description: 'The city or town.' })
  city!: string

  @Field(() => String, { description: 'Empty where the country has none.' })
  postalCode!: string

  @Field(() => String, { description: 'Two letters, as in ISO 3166-1: "US", "KR".' })
  countryCode!: string

  @Field(() => String, { nullable: true, description: 'For the carrier.' })
  phone?: string | null
}

@ObjectType({ description: 'One product of an order. Name and price are those at the time of the order.' })
export class OrderLine {
  productId!: number
  minorUnitPrice!: bigint

  @Field(() => String, { description: "The product's name when it was ordered." })
  name!: string

  @Field(() => Money, { description: 'The price of one unit when it was ordered.' })
  unitPrice!: Money

  @Field(() => Int, { description: 'How many units.' })
  quantity!: number
}

@ObjectType({ implements: Node, description: "A member's purchase. Only they and staff can see it." })
export class Order {
  rowId!: number
  memberId!: string
  minorTotal!: bigint

  @Field(() => ID, { description: "The order's global id." })
  id!: string

  @Field(() => OrderStatusEnum, { description: 'Where it stands.' })
  status!: OrderStatus

  @Field(() => [OrderLine], { description: "One for each product, in the cart's order." })
  lines!: OrderLine[]

  @Field(() => Money, { description: 'The sum of its lines.' })
  total!: Money

  @Field(() => Address, { nullable: true, description: 'Null when the buyer gave none.' })
  shippingAddress!: Address | null

  @Field(() => String, { nullable: true, description: "The payment provider's id for the payment." })
  paymentReference!: string | null

  @Field(() => String, { nullable: true, description: "The carrier's id for the parcel." })
  trackingNumber!: string | null

  @Field(() => DateTimeScalar, { description: 'When it was placed.' })
  placedAt!: number

  @Field(() => DateTimeScalar, {
    nullable: true,
    description: 'When the held stock is released unless the order is paid. Null in any other status.',
  })
  expiresAt!: number | null

  @Field(() => DateTimeScalar, {
    nullable: true,
    description: 'When it was paid, also if it was cancelled afterwards.',
  })
  paidAt!: number | null
}

@ObjectType({ description: 'A page of orders.' })
export class OrderConnection extends connectionOf(Order) {}

@ObjectType({ description: 'The result of placing or changing an order.' })
export class OrderPayload extends Payload {
  @Field(() => Order, { nullable: true, description: 'Null when refused.' })
  order?: Order
}

@ArgsType()
export class OrdersArgs extends PageArgs {
  @Field(() => OrderStatusEnum, { nullable: true, description: 'Only orders in this status.' })
  status?: OrderStatus | null
}
