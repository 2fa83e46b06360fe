import { once } from 'node:events'
import { createServer, type IncomingMessage } from 'node:http'
import type { AddressInfo } from 'node:net'
import { promisify } from 'node:util'
import type { ApolloServer } from '@apollo/server'
import type { Context } from '../graphql/context.ts'
import { INTERNAL_ERROR } from '../graphql/errors.ts'
import { BadToken, KeysUnavailable } from '../platform/auth/authenticator.ts'
import type { Shop } from '../platform/shop.ts'
import { GraphqlEndpoint } from './graphql-endpoint.ts'
import type { DemoTokens } from './playground.ts'
import { HttpError, jsonReply, send, type Reply } from './reply.ts'

type Route = (request: IncomingMessage, search: string) => Promise<Reply>

/** Listens until the shop closes, and returns the origin that it listens on. */
export async function listen(
  shop: Shop,
  apollo: ApolloServer<Context>,
  demoTokens?: DemoTokens,
): Promise<string> {
  void demoTokens
  const graphql = new GraphqlEndpoint(shop, apollo)
  const routes = new Map<string, Route>([
    ['/graphql', (request, search) => graphql.answer(request, search)],
    ['/healthz', () => Promise.resolve(jsonReply(200, { status: 'alive' }))],
    ['/readyz', () => Promise.resolve(readiness(shop))],
  ])
  const notFound: Route = () => Promise.reject(new HttpError(404, 'The API is at /graphql.', 'NOT_FOUND'))

  const server = createServer((request, response) => {
    const url = request.url!
    const mark = url.indexOf('?')
    const route = routes.get(mark < 0 ? url : url.slice(0, mark)) ?? notFound
    route(request, mark < 0 ? '' : url.slice(mark + 1)).then(
      (reply) => send(response, reply),
      (error: unknown) => send(response, errorReply(shop, error)),
    )
  })
  const { HOST, PORT } = shop.settings
  await once(server.listen(PORT, HOST), 'listening')
  shop.onClose(promisify(server.close.bind(server)))
  return `http://${HOST.includes(':') ? `[${HOST}]` : HOST}:${(server.address() as AddressInfo).port}`
}

/** The change log is polled several times a second, so it knows whether the database answers. */
function readiness({ changes }: Shop): Reply {
  return changes.isHeard ? jsonReply(200, { status: 'ready' }) : jsonReply(503, { status: 'no database' })
}

function errorReply(shop: Shop, error: unknown): Reply {
  if (error instanceof BadToken) {
    error = new HttpError(401, error.message, 'UNAUTHENTICATED', { 'www-authenticate': 'Bearer' })
  } else if (error instanceof KeysUnavailable) {
    shop.log.error({ err: error.cause }, error.message)
    error = new HttpError(503, error.message, 'SERVICE_UNAVAILABLE')
  }
  if (error instanceof HttpError) {
    return jsonReply(
      error.status,
      { errors: [{ message: error.message, extensions: { code: error.code } }] },
      error.headers,
    )
  }
  shop.log.error({ err: error }, 'A request failed')
  return jsonReply(500, { errors: [INTERNAL_ERROR] })
}
