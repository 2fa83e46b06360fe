import { Field, ID, ObjectType } from 'type-graphql'
import { globalId } from '../../graphql/relay/global-id.ts'
import { Node } from '../../graphql/relay/node.ts'

@ObjectType({
  implements: Node,
  description: "Someone with a token from the shop's identity provider. Only they and staff can see them.",
})
export class Member {
  @Field(() => ID, { description: "The member's global id." })
  id!: string

  @Field(() => String, { description: 'The `sub` of their token.' })
  subject!: string
}

export function toMember(subject: string): Member {
  return { id: globalId('Member', subject), subject }
}
