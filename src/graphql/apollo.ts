import { ApolloServer, type ApolloServerOptions } from '@apollo/server'
import {
  ApolloServerPluginCacheControlDisabled,
  ApolloServerPluginInlineTraceDisabled,
  ApolloServerPluginLandingPageDisabled,
  ApolloServerPluginSchemaReportingDisabled,
  ApolloServerPluginUsageReportingDisabled,
} from '@apollo/server/plugin/disabled'
import { InMemoryLRUCache } from '@apollo/utils.keyvaluecache'
import { GraphQLError, type DocumentNode, type GraphQLSchema } from 'graphql'
import type { Shop } from '../platform/shop.ts'
import type { Context } from './context.ts'
import { formatError } from './errors.ts'
import { documentLimits, MAX_TOKENS } from './limits.ts'
import { Operations } from './operations.ts'

const DOCUMENT_BYTES = 32 * 2 ** 20

type ExternalExecutor = NonNullable<ApolloServerOptions<Context>['gateway']>

/** Apollo Server parses, validates, runs plugins and formats errors; compiled functions execute. */
export async function startApollo(shop: Shop, schema: GraphQLSchema): Promise<ApolloServer<Context>> {
  const apollo = new ApolloServer<Context>({
    gateway: executorOf(schema),
    documentStore: new InMemoryLRUCache<DocumentNode>({
      maxSize: DOCUMENT_BYTES,
      sizeCalculation: documentBytes,
    }),
    parseOptions: { maxTokens: MAX_TOKENS },
    validationRules: [documentLimits],
    introspection: true,
    includeStacktraceInErrorResponses: false,
    formatError: (formatted, error) => formatError(shop.log, formatted, error),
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
  return apollo
}

/** `gateway` is Apollo's public way to replace the executor and keep the rest of the pipeline. */
function executorOf(schema: GraphQLSchema): ExternalExecutor {
  const operations = new Operations(schema)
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

/** A document keeps its text, its tokens and its compiled code alive. */
function documentBytes({ loc, tokenCount = 0 }: DocumentNode): number {
  return 10_000 + 2 * (loc?.source.body.length ?? 0) + 1500 * tokenCount
}
