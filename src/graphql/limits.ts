import {
  GraphQLError,
  isExecutableDefinitionNode,
  Kind,
  type ASTVisitor,
  type DocumentNode,
  type SelectionSetNode,
  type ValidationContext,
} from 'graphql'

export const MAX_TOKENS = 15_000
const LIMITS = { depth: 20, fields: 2000, aliases: 200 }
/** Validation compares every two fields of one name, so its time grows with the square of this. */
const MAX_REPEATS = 300

/** A selection's measures with its fragments written out. */
type Size = typeof LIMITS

/** Refuses a document that is too large, before the costlier rules and the compiler see it. */
export function documentLimits(context: ValidationContext): ASTVisitor {
  const fragmentSizes = new Map<string, Size>()
  const repeats = new Map<string, number>()

  function sizeOfFragment(name: string): Size {
    if (!fragmentSizes.has(name)) {
      // Set first, so that a cycle ends here. Another rule reports it.
      fragmentSizes.set(name, sizeOf(undefined))
      fragmentSizes.set(name, sizeOf(context.getFragment(name)?.selectionSet))
    }
    return fragmentSizes.get(name)!
  }

  function sizeOf(selectionSet: SelectionSetNode | undefined): Size {
    const total = { depth: 0, fields: 0, aliases: 0 }
    for (const selection of selectionSet?.selections ?? []) {
      const isField = selection.kind === Kind.FIELD
      const inner =
        selection.kind === Kind.FRAGMENT_SPREAD
          ? sizeOfFragment(selection.name.value)
          : sizeOf(selection.selectionSet)
      total.depth = Math.max(total.depth, inner.depth + Number(isField))
      total.fields += inner.fields + 1
      total.aliases += inner.aliases + Number(isField && selection.alias !== undefined)
      if (isField) {
        const name = (selection.alias ?? selection.name).value
        repeats.set(name, (repeats.get(name) ?? 0) + 1)
      }
    }
    return total
  }

  function faultOf({ definitions }: DocumentNode): string | undefined {
    for (const definition of definitions.filter(isExecutableDefinitionNode)) {
      const size =
        definition.kind === Kind.FRAGMENT_DEFINITION
          ? sizeOfFragment(definition.name.value)
          : sizeOf(definition.selectionSet)
      const measure = (['depth', 'fields', 'aliases'] as const).find(
        (measure) => size[measure] > LIMITS[measure],
      )
      if (measure) return `The operation exceeds the limit on ${measure}, which is ${LIMITS[measure]}.`
    }
    const repeated = [...repeats].find(([, count]) => count > MAX_REPEATS)
    return repeated && `The document names the field "${repeated[0]}" more than ${MAX_REPEATS} times.`
  }

  return {
    Document(document) {
      const fault = faultOf(document)
      if (!fault) return undefined
      context.reportError(new GraphQLError(fault))
      // Null drops the node from the visit, for every rule.
      return null
    },
  }
}
