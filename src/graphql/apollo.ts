import { ApolloServer, HeaderMap, type ApolloServerOptions } from '@apollo/server'
import {
  ApolloServerPluginCacheControlDisabled,
  ApolloServerPluginInlineTraceDisabled,
  ApolloServerPluginLandingPageDisabled,
  ApolloServerPluginSchemaReportingDisabled,
  ApolloServerPluginUsageReportingDisabled,
} from '@apollo/server/plugin/disabled'
import { GraphQLError, type FormattedExecutionResult, type GraphQLSchema } from 'graphql'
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

type ExternalExecutor = NonNullable<ApolloServerOptions<Context>['gateway']>

/** `http/` has negotiated already, and an empty `Accept` spares Apollo most of doing so again. */
const headers = new HeaderMap([['accept', '']])

/** Apollo Server parses, validates, runs plugins and formats errors; compiled functions execute. */
export async function startApollo(shop: Shop, schema: GraphQLSchema): Promise<Engine> {
  const operations = new Operations(schema)
  const trusted = await TrustedDocuments.load(shop.settings.PERSISTED_QUERIES, (text) =>
    compileDocument(schema, operations, text),
  )
  const persisted = new PersistedQueries(shop, trusted)
  const apollo = new ApolloServer<Context>({
    gateway: executorOf(schema, operations),
    documentStore: documentStore(trusted),
    ...documentChecks,
    persistedQueries: false,
    introspection: true,
    includeStacktraceInErrorResponses: false,
    formatError,
    logger: shop.log,
    stopOnTerminationSignals: false,
    // The response cache needs no hints, and nothing calls out unasked.
    plugins: [
      ApolloServerPluginCacheControlDisabled(),
      ApolloServerPluginInlineTraceDisabled(),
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

/** `gateway` is Apollo's public way to replace the executor and keep the rest of the pipeline. */
function executorOf(schema: GraphQLSchema, operations: Operations): ExternalExecutor {
  return {
    onSchemaLoadOrUpdate(announce) {
      announce({ apiSchema: schema, coreSupergraphSdl: '' })
      return () => {}
    },
    load: () =>
      Promise.resolve({
        executor({ document, operation, request, context }) {
          if (!operation) {
            const message = request.operationName
              ? `Unknown operation named "${request.operationName}".`
              : 'Must provide operationName if the query holds several operations.'
            return Promise.resolve({ errors: [new GraphQLError(message)] })
          }
          return operations.execute({
            document,
            operation,
            variables: request.variables ?? {},
            context: context as Context,
          })
        },
      }),
    stop: () => Promise.resolve(),
  }
}
