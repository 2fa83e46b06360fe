import { once } from 'node:events'
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http'
import type { AddressInfo } from 'node:net'
import type { Engine } from '../graphql/apollo.ts'
import type { MaybeAsync } from '../platform/maybe-async.ts'
import type { Shop } from '../platform/shop.ts'
import { corsHeaders } from './cors.ts'
import { gracefulClose } from './graceful-close.ts'
import type { DemoTokens } from './playground.ts'
import { errorReply, type Reply } from './reply.ts'
import { routesOf } from './routes.ts'

const OPTIONS = {
  // A phone may register a whole document by GET.
  maxHeaderSize: 2 ** 16,
  // Longer than load balancers keep an idle connection, so that they never reuse one that is closing.
  keepAliveTimeout: 75_000,
  requestTimeout: 60_000,
}

/** Listens until the shop closes, and returns the origin that it listens on. */
export async function listen(shop: Shop, engine: Engine, demoTokens?: DemoTokens): Promise<string> {
  const { HOST, PORT, CORS_ORIGINS } = shop.settings
  const route = routesOf(shop, engine, demoTokens)
  const corsFor = corsHeaders(CORS_ORIGINS)

  function answer(request: IncomingMessage): MaybeAsync<Reply> {
    try {
      return route(request)
    } catch (error) {
      return errorReply(shop.log, error)
    }
  }

  function send(response: ServerResponse, { status, headers, body, isForOwnOrigin }: Reply): void {
    if (!server.listening) response.shouldKeepAlive = false
    const cors = isForOwnOrigin ? [] : corsFor(response.req.headers.origin)
    response.writeHead(status, headers.concat(cors)).end(body)
  }

  const server = createServer(OPTIONS, (request, response) => {
    const reply = answer(request)
    if (!(reply instanceof Promise)) return send(response, reply)
    reply.then(
      (reply) => send(response, reply),
      (error: unknown) => send(response, errorReply(shop.log, error)),
    )
  })
  await once(server.listen(PORT, HOST), 'listening')
  shop.onClose(gracefulClose(server))
  return `http://${HOST.includes(':') ? `[${HOST}]` : HOST}:${(server.address() as AddressInfo).port}`
}
