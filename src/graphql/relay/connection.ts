import { ArgsType, Field, Int, ObjectType, type ClassType } from 'type-graphql'
import type { MaybeAsync } from '../../platform/maybe-async.ts'

export const DEFAULT_PAGE_SIZE = 20
export const MAX_PAGE_SIZE = 100

@ArgsType()
export class PageArgs {
  @Field(() => Int, {
    nullable: true,
    description: `How many from the start: at most ${MAX_PAGE_SIZE}, and ${DEFAULT_PAGE_SIZE} without \`first\` or \`last\`.`,
  })
  first?: number | null

  @Field(() => String, { nullable: true, description: 'Only what follows this cursor.' })
  after?: string | null

  @Field(() => Int, { nullable: true, description: `How many from the end: at most ${MAX_PAGE_SIZE}.` })
  last?: number | null

  @Field(() => String, { nullable: true, description: 'Only what precedes this cursor.' })
  before?: string | null
}

@ObjectType({ description: 'Where a page stands in its list.' })
export class PageInfo {
  @Field(() => Boolean, { description: 'Whether the list goes on after this page.' })
  hasNextPage!: boolean

  @Field(() => Boolean, { description: 'Whether the list has items before this page.' })
  hasPreviousPage!: boolean

  @Field(() => String, { nullable: true, description: 'Pass as `before` for the previous page.' })
  startCursor!: string | null

  @Field(() => String, { nullable: true, description: 'Pass as `after` for the next page.' })
  endCursor!: string | null
}

export interface Connection<Item> {
  readonly edges: { cursor: string; node: Item }[]
  readonly nodes: Item[]
  readonly pageInfo: PageInfo
  /** For a `totalCount` field's resolver. */
  count(): MaybeAsync<number>
}

/** The base of a `…Connection` type, together with its `…Edge` type. */
export function connectionOf<Item extends object>(
  item: ClassType<Item>,
): abstract new () => Connection<Item> {
  @ObjectType(`${item.name}Edge`, { description: `One ${item.name} and its place in a list.` })
  class Edge {
    @Field(() => String, { description: 'Valid for this list and sort, also after the item is gone.' })
    cursor!: string

    @Field(() => item, { description: 'The item.' })
    node!: Item
  }

  @ObjectType(`${item.name}ConnectionBase`)
  abstract class Base implements Connection<Item> {
    @Field(() => [Edge], { description: 'The items with their cursors.' })
    edges!: Edge[]

    @Field(() => [item], { description: 'The items alone.' })
    nodes!: Item[]

    @Field(() => PageInfo, { description: 'How to go on from this page.' })
    pageInfo!: PageInfo

    declare count: () => MaybeAsync<number>
  }
  return Base
}
