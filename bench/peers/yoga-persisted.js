// GraphQL Yoga with jit, automatic persisted queries and its response cache.
import { createServer } from 'node:http'
import { useGraphQlJit } from '@envelop/graphql-jit'
import { useResponseCache } from '@graphql-yoga/plugin-response-cache'
import { createSchema, createYoga } from 'graphql-yoga'
import { resolvers } from './catalog-sql.js'
import { typeDefs } from './common.js'

// The least that persisted queries can cost there: a map, with no check of the hash.
const texts = new Map()
const persistedQueries = {
  onParams({ params, setParams }) {
    const hash = params.extensions.persistedQuery.sha256Hash
    if (params.query) texts.set(hash, params.query)
    else setParams({ ...params, query: texts.get(hash) })
  },
}

const responseCache = useResponseCache({
  session: () => null,
  buildResponseCacheKey: ({ request }) => request.url,
})

const yoga = createYoga({
  schema: createSchema({ typeDefs, resolvers }),
  plugins: [useGraphQlJit(), persistedQueries, responseCache],
  ...{ cors: false, graphiql: false, landingPage: false, logging: false, multipart: false },
})
const server = createServer(yoga).listen(0, '127.0.0.1', () =>
  console.log(`http://127.0.0.1:${server.address().port}/graphql`),
)
