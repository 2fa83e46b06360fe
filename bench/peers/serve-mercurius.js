import Fastify from 'fastify'
import mercurius from 'mercurius'
import mercuriusCache from 'mercurius-cache'
import { memberOf, typeDefs } from './common.js'

/** The fastest peer server: Mercurius with jit. `cache` is mercurius-cache's options; the rest is Mercurius's. */
export async function serveMercurius({ cache, ...options }) {
  const app = Fastify()
  const context = (request) => ({ member: memberOf(request.headers.authorization) })
  app.register(mercurius, {
    schema: typeDefs,
    jit: 1,
    compilerOptions: { disableLeafSerialization: true },
    context,
    ...options,
  })
  if (cache) app.register(mercuriusCache, cache)
  console.log(`${await app.listen({ host: '127.0.0.1', port: 0 })}/graphql`)
  return app
}
