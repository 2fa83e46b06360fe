import type { IncomingMessage } from 'node:http'
import type { Engine } from '../graphql/apollo.ts'
import type { MaybeAsync } from '../platform/maybe-async.ts'
import type { Shop } from '../platform/shop.ts'
import { preflightReply } from './cors.ts'
import { prefersHtml } from './format.ts'
import { GraphqlEndpoint } from './graphql-endpoint.ts'
import { needsPreflight } from './graphql-request.ts'
import { PLAYGROUND_FILES, playgroundFile, playgroundPage, type DemoTokens } from './playground.ts'
import { HttpError, jsonReply, textReply, type Reply } from './reply.ts'

type Route = (request: IncomingMessage, search: string) => MaybeAsync<Reply>

/** Answers a request by its path. */
export function routesOf(
  shop: Shop,
  engine: Engine,
  demoTokens?: DemoTokens,
): (request: IncomingMessage) => MaybeAsync<Reply> {
  const endpoint = new GraphqlEndpoint(shop, engine)
  const graphql: Route = (request, search) => {
    const { method, headers } = request
    if (method === 'OPTIONS') return preflightReply(request)
    if (method === 'GET' && !needsPreflight(headers) && prefersHtml(headers))
      return playgroundPage(demoTokens)
    return endpoint.answer(request, search)
  }
  const routes = new Map<string, Route>([
    ['/', () => ({ status: 302, headers: ['location', 'graphql'] })],
    ['/graphql', graphql],
    ['/healthz', () => jsonReply(200, { status: 'alive' })],
    ['/metrics', () => metricsReply(shop)],
    ['/readyz', () => readiness(shop)],
  ])
  for (const [name, type] of Object.entries(PLAYGROUND_FILES)) {
    routes.set(`/graphql/${name}`, () => playgroundFile(name, type))
  }

  return (request) => {
    const url = request.url!
    const mark = url.indexOf('?')
    const route = routes.get(mark < 0 ? url : url.slice(0, mark))
    if (!route) throw new HttpError(404, 'The API is at /graphql.', 'NOT_FOUND')
    return route(request, mark < 0 ? '' : url.slice(mark + 1))
  }
}

/** A browser inside the shop's network could otherwise carry the figures to any site, past the proxy. */
async function metricsReply({ metrics }: Shop): Promise<Reply> {
  const reply = textReply(200, 'text/plain; version=0.0.4; charset=utf-8', await metrics.text())
  return { ...reply, isForOwnOrigin: true }
}

/** The change log is polled several times a second, so it knows whether the database answers. */
function readiness({ changes }: Shop): Reply {
  return changes.isHeard ? jsonReply(200, { status: 'ready' }) : jsonReply(503, { status: 'no database' })
}
