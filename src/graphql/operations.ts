import {
  GraphQLError,
  OperationTypeNode,
  type DocumentNode,
  type ExecutionResult,
  type GraphQLSchema,
  type OperationDefinitionNode,
} from 'graphql'
import { compileQuery, isCompiledQuery, type CompiledQuery } from 'graphql-jit'
import type { Context } from './context.ts'
import { costOf, MAX_COST, type Cost } from './cost.ts'
import { clientError } from './errors.ts'
import { variablesFault } from './limits.ts'

export interface Execution {
  document: DocumentNode
  operation: OperationDefinitionNode
  variables: Record<string, unknown>
  context: Context
}

/** Resolvers return built-in scalars as they are sent. Checking each again would allocate its path. */
const COMPILER_OPTIONS = { disableLeafSerialization: true }

interface Prepared {
  query: CompiledQuery['query']
  cost: Cost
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
      prepared = { query: compiled.query, cost: costOf(this.schema, document, operation) }
      this.compiled.set(operation, prepared)
    }
    return prepared
  }

  async execute({ document, operation, variables, context }: Execution): Promise<ExecutionResult> {
    const { query, cost } = this.prepare(document, operation)
    const fault = variablesFault(variables)
    if (fault) throw clientError('BAD_USER_INPUT', fault, 400)
    if (cost(variables) > MAX_COST) {
      const message = `The operation costs ${cost(variables)}, and the limit is ${MAX_COST}. Ask for smaller pages or fewer fields.`
      throw clientError('COST_LIMIT_EXCEEDED', message, 400)
    }
    if (operation.operation !== OperationTypeNode.QUERY) context.footprint.isCacheable = false
    const result = await query(undefined, context, variables)
    return result.errors
      ? { ...result, errors: result.errors.map((error) => complete(error, result)) }
      : result
  }
}

/** A variable may be null where its argument has a default, which shows only when the field runs. */
const NULL_ARGUMENT = /^Argument "\w+" of non-null type/

/** graphql-jit's errors lack `extensions`. One without data beside it is about the variables. */
function complete(error: GraphQLError, { data }: ExecutionResult): GraphQLError {
  const { message, path, originalError, locations } = error
  const extensions =
    data === undefined || NULL_ARGUMENT.test(message) ? { code: 'BAD_USER_INPUT' } : undefined
  return Object.assign(new GraphQLError(message, { path, originalError, extensions }), { locations })
}
