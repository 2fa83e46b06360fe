import {
  getNamedType,
  getNullableType,
  isListType,
  Kind,
  SchemaMetaFieldDef,
  TypeMetaFieldDef,
  valueFromASTUntyped,
  type DocumentNode,
  type FieldNode,
  type GraphQLField,
  type GraphQLNamedType,
  type GraphQLObjectType,
  type GraphQLSchema,
  type OperationDefinitionNode,
  type SelectionSetNode,
} from 'graphql'
import { DEFAULT_PAGE_SIZE, MAX_PAGE_SIZE } from './relay/connection.ts'

export const MAX_COST = 100_000
/** For a list without a size argument, such as an order's lines. */
const ASSUMED_LIST_LENGTH = 10
/** A list may need a statement of its own, which costs about as much as this many fields. */
const LIST_COST = 50
const SIZE_ARGUMENTS = ['first', 'last', 'ids']

export type Variables = Record<string, unknown>
export type Cost = (variables: Variables) => number

/** The most fields that an operation can return, as a function of its variables. */
export function costOf(
  schema: GraphQLSchema,
  document: DocumentNode,
  operation: OperationDefinitionNode,
): Cost {
  const fragments = document.definitions.filter((definition) => definition.kind === Kind.FRAGMENT_DEFINITION)
  const defaults = Object.fromEntries(
    (operation.variableDefinitions ?? []).flatMap(({ variable, defaultValue }) =>
      defaultValue ? [[variable.name.value, valueFromASTUntyped(defaultValue)]] : [],
    ),
  )

  function selectionCost({ selections }: SelectionSetNode, parent: GraphQLNamedType, isSized: boolean): Cost {
    let leaves = 0
    const branches: Cost[] = []
    for (const selection of selections) {
      if (selection.kind === Kind.FIELD) {
        if (selection.selectionSet) branches.push(fieldCost(selection, fieldOf(parent, selection), isSized))
        else leaves++
      } else {
        const fragment =
          selection.kind === Kind.INLINE_FRAGMENT
            ? selection
            : fragments.find(({ name }) => name.value === selection.name.value)!
        const type = fragment.typeCondition ? schema.getType(fragment.typeCondition.name.value)! : parent
        branches.push(selectionCost(fragment.selectionSet, type, isSized))
      }
    }
    return (variables) => branches.reduce((sum, branch) => sum + branch(variables), leaves)
  }

  /** `isSized` says that the parent's size argument has counted this field's items, as for `edges`. */
  function fieldCost(node: FieldNode, field: GraphQLField<unknown, unknown>, isSized: boolean): Cost {
    const takesSize = field.args.some(({ name }) => SIZE_ARGUMENTS.includes(name))
    const isList = isListType(getNullableType(field.type))
    const each = selectionCost(node.selectionSet!, getNamedType(field.type), takesSize && !isList)
    if (!takesSize) {
      const length = isList && !isSized ? ASSUMED_LIST_LENGTH : 1
      return (variables) => 1 + length * each(variables)
    }
    const sizes = (node.arguments ?? []).filter(({ name }) => SIZE_ARGUMENTS.includes(name.value))
    return (variables) => {
      const given = sizes.flatMap(({ value }) => sizeIn(valueFromASTUntyped(value, variables)))
      const size = given.length > 0 ? Math.max(...given) : DEFAULT_PAGE_SIZE
      // A size out of range is the resolver's to refuse, by name.
      return LIST_COST + Math.min(Math.max(size, 1), MAX_PAGE_SIZE) * each(variables)
    }
  }

  const cost = selectionCost(operation.selectionSet, schema.getRootType(operation.operation)!, false)
  return (variables) => cost({ ...defaults, ...variables })
}

/** Variables that ask for this size wherever a variable gives one. */
export function sizedAt(size: number, { variableDefinitions = [] }: OperationDefinitionNode): Variables {
  return Object.fromEntries(variableDefinitions.map(({ variable }) => [variable.name.value, size]))
}

function sizeIn(argument: unknown): number | [] {
  return Array.isArray(argument) ? argument.length : typeof argument === 'number' ? argument : []
}

function fieldOf(parent: GraphQLNamedType, { name }: FieldNode): GraphQLField<unknown, unknown> {
  const introspection = [SchemaMetaFieldDef, TypeMetaFieldDef].find((field) => field.name === name.value)
  return introspection ?? (parent as GraphQLObjectType).getFields()[name.value]!
}
