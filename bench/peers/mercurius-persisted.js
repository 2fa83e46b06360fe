// Mercurius with jit, automatic persisted queries and mercurius-cache, spared the work of invalidation.
import mercurius from 'mercurius'
import { resolvers } from './catalog-sql.js'
import { serveMercurius } from './serve-mercurius.js'

const key = ({ arg }) => `${arg.sort}:${arg.filter?.brandId}:${arg.first}:${arg.after}`

await serveMercurius({
  resolvers,
  persistedQueryProvider: mercurius.persistedQueryDefaults.automatic(),
  cache: { ttl: 900, policy: { Query: { products: { key } } } },
})
