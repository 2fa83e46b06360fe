import {
  GraphQLError,
  OperationTypeNode,
  type DocumentNode,
  type FormattedExecutionResult,
  type GraphQLFormattedError,
  type GraphQLSchema,
  type OperationDefinitionNode,
} from 'graphql'
import { compileQuery, isCompiledQuery, type CompiledQuery } from 'graphql-jit'
import { andThen, type MaybeAsync } from '../platform/maybe-async.ts'
import type { Context } from './context.ts'
import { costOf, MAX_COST, sizedAt, type Cost, type Variables } from './cost.ts'
import { clientError, formatError } from './errors.ts'
import { variablesFault } from './limits.ts'
import { MAX_PAGE_SIZE } from './relay/connection.ts'

/** Resolvers return built-in scalars as they are sent. Checking each again would allocate its path. */
const COMPILER_OPTIONS = { disableLeafSerialization: true }

interface Prepared {
  query: CompiledQuery['query']
  cost: Cost
  /** No variables can take it past the limit. */
  isCheap: boolean
}

/** Compiles each operation to a function once, and keeps it for as long as its document is kept. */
export class Operations {
  private readonly compiled = new WeakMap<OperationDefinitionNode, Prepared>()

  constructor(private readonly schema: GraphQLSchema) {}

  prepare(document: DocumentNode, operation: OperationDefinitionNode): Prepared {
    let prepared = this.compiled.get(operation)
    if (!prepared) {
      if (!this.schema.getRootType(operation.operation)) {
        throw clientError('GRAPHQL_VALIDATION_FAILED', `The schema has no ${operation.operation}s.`, 400)
      }
      const compiled = compileQuery(this.schema, document, operation.name?.value, COMPILER_OPTIONS)
      if (!isCompiledQuery(compiled))
        throw clientError('GRAPHQL_VALIDATION_FAILED', compiled.errors![0]!.message, 400)
      const cost = costOf(this.schema, document, operation)
      prepared = { query: compiled.query, cost, isCheap: cost(sizedAt(MAX_PAGE_SIZE, operation)) <= MAX_COST }
      this.compiled.set(operation, prepared)
    }
    return prepared
  }

  /** Throws unless the operation is within the limits with these variables. */
  admit(document: DocumentNode, operation: OperationDefinitionNode, variables: Variables): void {
    const fault = variablesFault(variables)
    if (fault) throw clientError('BAD_USER_INPUT', fault, 400)
    const { cost, isCheap } = this.prepare(document, operation)
    if (!isCheap && cost(variables) > MAX_COST) {
      const message = `The operation costs ${cost(variables)}, and the limit is ${MAX_COST}. Ask for smaller pages or fewer fields.`
      throw clientError('COST_LIMIT_EXCEEDED', message, 400)
    }
  }

  execute(
    document: DocumentNode,
    operation: OperationDefinitionNode,
    variables: Variables,
    context: Context,
  ): MaybeAsync<FormattedExecutionResult> {
    if (operation.operation !== OperationTypeNode.QUERY) context.footprint.isCacheable = false
    return andThen(
      this.prepare(document, operation).query(undefined, context, variables),
      ({ data, errors }) =>
        errors ? { data, errors: errors.map((error) => format(error, data === undefined)) } : { data },
    )
  }
}

/** A variable may be null where its argument has a default, which shows only when the field runs. */
const NULL_ARGUMENT = /^Argument "\w+" of non-null type/

/** graphql-jit's errors lack `extensions`, and Apollo formats only those of its own executor. */
function format(error: GraphQLError, isAboutVariables: boolean): GraphQLFormattedError {
  const { message, locations, path, originalError } = error
  const complete = new GraphQLError(message, { path, originalError })
  const isBadInput = isAboutVariables || NULL_ARGUMENT.test(message)
  const code = isBadInput ? 'BAD_USER_INPUT' : (complete.extensions.code ?? 'INTERNAL_SERVER_ERROR')
  return formatError({ message, locations, path, extensions: { code } }, complete)
}
