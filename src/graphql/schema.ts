import 'reflect-metadata'
import { assertInterfaceType, type GraphQLSchema } from 'graphql'
import { buildSchemaSync, type AuthChecker } from 'type-graphql'
import type { Context } from './context.ts'
import { bindResolversDirectly, skipPlainResolvers } from './direct-resolvers.ts'
import type { Feature } from './feature.ts'
import { nodeResolver } from './relay/node.ts'

/** `@Authorized()` asks for a member and `@Authorized('staff')` for staff. */
const authChecker: AuthChecker<Context> = ({ context }, roles) =>
  Boolean(roles.includes('staff') ? context.staff() : context.member())

export function buildGatewaySchema(features: readonly Feature[]): GraphQLSchema {
  const finders = new Map(features.flatMap((feature) => Object.entries(feature.nodes ?? {})))
  const resolvers = features.flatMap((feature) => feature.resolvers ?? [])

  skipPlainResolvers()
  const schema = buildSchemaSync({
    resolvers: [nodeResolver(finders), ...resolvers],
    authChecker,
    skipCheck: true,
  })
  bindResolversDirectly(schema)
  // type-graphql would make this asynchronous, which graphql-jit cannot compile.
  assertInterfaceType(schema.getType('Node')).resolveType = (node: { __typename: string }) => node.__typename
  schema.getQueryType()!.description = 'Reads. They are public unless their description says otherwise.'
  schema.getMutationType()!.description =
    "Writes. One that the shop's rules refuse has `userErrors` and changes nothing."
  return schema
}
