// type-graphql wraps every field in middleware, argument conversion and promises, which cost more than
// a cached row. These take the wrappers off the fields that have no guard and no middleware.
import { assertObjectType, type GraphQLSchema } from 'graphql'
import { getMetadataStorage } from 'type-graphql'

type ResolverMetadata = ReturnType<typeof getMetadataStorage>['queries'][number]
type Parameter = NonNullable<ResolverMetadata['params']>[number]
type Reader = (root: unknown, args: Record<string, unknown>, context: unknown) => unknown

/** Before the schema is built. Without a resolver, a field compiles to a property access. */
export function skipPlainResolvers(): void {
  const { fields, authorizedFields, middlewares } = getMetadataStorage()
  const wrapped = [...authorizedFields, ...middlewares]
  for (const field of fields) {
    field.simple = !wrapped.some(
      ({ target, fieldName }) => target === field.target && fieldName === field.name,
    )
  }
}

/** After the schema is built. Such a resolver gets its arguments as plain objects. */
export function bindResolversDirectly(schema: GraphQLSchema): void {
  const { queries, fieldResolvers, objectTypes } = getMetadataStorage()
  for (const query of queries) bind(schema, 'Query', query)
  for (const resolver of fieldResolvers.filter(({ kind }) => kind === 'external')) {
    bind(schema, objectTypes.find(({ target }) => target === resolver.getObjectType!())!.name, resolver)
  }
}

function bind(
  schema: GraphQLSchema,
  type: string,
  resolver: Omit<ResolverMetadata, 'getReturnType' | 'returnTypeOptions' | 'complexity'>,
): void {
  const readers = resolver.params!.toSorted((a, b) => a.index - b.index).map(readerOf)
  if (resolver.roles || resolver.middlewares?.length || readers.includes(undefined) || readers.length > 3)
    return
  const [first, second, third] = readers
  const instance = new (resolver.target as new () => Record<string, (...values: unknown[]) => unknown>)()
  const method = instance[resolver.methodName]!.bind(instance)
  const resolve: Reader = (root, args, context) =>
    method(first?.(root, args, context), second?.(root, args, context), third?.(root, args, context))
  assertObjectType(schema.getType(type)).getFields()[resolver.schemaName]!.resolve = resolve
}

function readerOf(parameter: Parameter): Reader | undefined {
  if (parameter.kind === 'args') return (_root, args) => args
  if (parameter.kind === 'arg') return (_root, args) => args[parameter.name]
  if (parameter.kind === 'root' && !parameter.propertyName) return (root) => root
  if (parameter.kind === 'context' && !parameter.propertyName) return (_root, _args, context) => context
}
