import { ApolloServer, HeaderMap, type ApolloServerPlugin, type GraphQLRequestListener } from '@apollo/server'
import {
  ApolloServerPluginCacheControlDisabled,
  ApolloServerPluginLandingPageDisabled,
  ApolloServerPluginSchemaReportingDisabled,
  ApolloServerPluginUsageReportingDisabled,
} from '@apollo/server/plugin/disabled'
import type { FormattedExecutionResult, GraphQLSchema } from 'graphql'
import type { Shop } from '../platform/shop.ts'
import type { Context } from './context.ts'
import { compileDocument, documentChecks, documentStore } from './documents.ts'
import { formatError } from './errors.ts'
import { Operations } from './operations.ts'
import { PersistedQueries, type DocumentParameters } from './persisted/persisted-queries.ts'
import { TrustedDocuments } from './persisted/trusted-documents.ts'

export interface GraphqlRequest extends DocumentParameters {
  operationName?: string | null
  variables?: Record<string, unknown> | null
}

export interface Outcome {
  status: number
  result: FormattedExecutionResult
  /** The request registers a persisted query, which a cached answer to it would not do again. */
  registers: boolean
}

export interface Engine {
  execute(method: string, request: GraphqlRequest, context: Context): Promise<Outcome>
}

/** `http/` has dealt with the request's own. */
const headers = new HeaderMap()

/** Apollo Server parses, validates, runs plugins and formats errors; compiled functions execute. */
export async function startApollo(shop: Shop, schema: GraphQLSchema): Promise<Engine> {
  const operations = new Operations(schema)
  const trusted = await TrustedDocuments.load(shop.settings.PERSISTED_QUERIES, (text) =>
    compileDocument(schema, operations, text),
  )
  const persisted = new PersistedQueries(shop, trusted)
  const apollo = new ApolloServer<Context>({
    schema,
    documentStore: documentStore(trusted),
    ...documentChecks,
    persistedQueries: false,
    introspection: true,
    includeStacktraceInErrorResponses: false,
    formatError,
    logger: shop.log,
    stopOnTerminationSignals: false,
    plugins: [
      compiledExecution(operations),
      // The response cache needs no hints, and nothing calls out unasked.
      ApolloServerPluginCacheControlDisabled(),
      ApolloServerPluginLandingPageDisabled(),
      ApolloServerPluginSchemaReportingDisabled(),
      ApolloServerPluginUsageReportingDisabled(),
    ],
  })
  await apollo.start()
  shop.onClose(() => apollo.stop())

  return {
    async execute(method, request, contextValue) {
      const { query, register } = await persisted.sourceOf(request)
      const { http, body } = await apollo.executeOperation(
        {
          query,
          operationName: request.operationName || undefined,
          variables: request.variables ?? undefined,
          http: { method, headers, search: '', body: undefined },
        },
        { contextValue },
      )
      const result = body.kind === 'single' ? body.singleResult : body.initialResult
      if (register && result.data !== undefined) await register()
      return { status: http.status ?? 200, result, registers: register !== undefined }
    },
  }
}

/**
 * Answers in the executor's place. Apollo's `gateway` option could too, but it gives each request an
 * accessor, which V8 puts in the old generation: the whole request then outlives the quick collections.
 */
function compiledExecution(operations: Operations): ApolloServerPlugin<Context> {
  const listener: GraphQLRequestListener<Context> = {
    didResolveOperation({ document, operation, request }) {
      if (operation) operations.admit(document, operation, request.variables ?? {})
      return Promise.resolve()
    },
    async responseForOperation({ document, operation, request, contextValue, response: { http } }) {
      // Apollo's own executor says what is wrong with the operation's name.
      if (!operation) return null
      const singleResult = await operations.execute(
        document,
        operation,
        request.variables ?? {},
        contextValue,
      )
      // Without data, the variables were refused.
      if (singleResult.data === undefined) http.status = 400
      return { http, body: { kind: 'single', singleResult } }
    },
  }
  const started = Promise.resolve(listener)
  return { requestDidStart: () => started }
}
