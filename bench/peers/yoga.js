// GraphQL Yoga with jit and the bare driver; with CACHE set, also its response cache, which a like invalidates.
import { createServer } from 'node:http'
import { useGraphQlJit } from '@envelop/graphql-jit'
import { createInMemoryCache, useResponseCache } from '@graphql-yoga/plugin-response-cache'
import DataLoader from 'dataloader'
import { createSchema, createYoga } from 'graphql-yoga'
import { haveBeenLiked, resolvers } from './catalog-sql.js'
import { memberOf, typeDefs } from './common.js'

// The plugin drops the responses that show a liked product, but cannot know that a like reorders a list.
let likes = 0
const likeProduct = (...args) => resolvers.Mutation.likeProduct(...args).finally(() => likes++)
const responseCache = useResponseCache({
  cache: createInMemoryCache({ max: 20_000 }),
  session: (request) => request.headers.get('authorization'),
  buildResponseCacheKey: ({ documentString, variableValues, sessionId }) =>
    `${variableValues?.sort === 'LIKES_DESC' && likes}${sessionId}${JSON.stringify(variableValues)}${documentString}`,
})

const viewerHasLiked = ({ rowId }, _, context) =>
  (context.liked ??= new DataLoader((ids) => haveBeenLiked(context.member, ids))).load(rowId)

const yoga = createYoga({
  schema: createSchema({
    typeDefs,
    resolvers: { ...resolvers, Mutation: { likeProduct }, Product: { viewerHasLiked } },
  }),
  context: ({ req }) => ({ member: memberOf(req.headers.authorization) }),
  plugins: [useGraphQlJit({ disableLeafSerialization: true }), ...(process.env.CACHE ? [responseCache] : [])],
  ...{ cors: false, graphiql: false, landingPage: false, logging: false, multipart: false },
})
const server = createServer(yoga).listen(0, '127.0.0.1', () =>
  console.log(`http://127.0.0.1:${server.address().port}/graphql`),
)
