import type { IncomingMessage } from 'node:http'
import { HeaderMap, type ApolloServer } from '@apollo/server'
import { Context } from '../graphql/context.ts'
import { ResponseCache } from '../graphql/response-cache.ts'
import { Authenticator } from '../platform/auth/authenticator.ts'
import type { Viewer } from '../platform/auth/viewer.ts'
import type { Shop } from '../platform/shop.ts'
import { parseParameters, readParameterText } from './graphql-request.ts'
import { jsonReply, type Reply } from './reply.ts'

/** Answers `/graphql`: from cached bytes where it can, else through Apollo Server. */
export class GraphqlEndpoint {
  private readonly authenticator: Authenticator
  private readonly responses: ResponseCache<Reply>

  constructor(
    private readonly shop: Shop,
    private readonly apollo: ApolloServer<Context>,
  ) {
    this.authenticator = new Authenticator(shop.settings)
    this.responses = new ResponseCache(shop)
  }

  async answer(request: IncomingMessage, search: string): Promise<Reply> {
    const text = await readParameterText(request, search)
    const viewer = await this.authenticator.viewerOf(request.headers.authorization)
    const key = `${request.method} ${text}`
    return this.responses.get(key, viewer) ?? this.execute(request.method!, text, viewer, key)
  }

  private async execute(method: string, text: string, viewer: Viewer | null, key: string): Promise<Reply> {
    const { query, operationName, variables, extensions } = parseParameters(method, text)
    const context = new Context(this.shop, viewer)
    const { http, body } = await this.apollo.executeOperation(
      {
        query: query ?? undefined,
        operationName: operationName ?? undefined,
        variables: variables ?? undefined,
        extensions: extensions ?? undefined,
        http: { method, headers: new HeaderMap(), search: '', body: undefined },
      },
      { contextValue: context },
    )
    const result = body.kind === 'single' ? body.singleResult : body.initialResult
    const reply = jsonReply(http.status ?? 200, result, Object.fromEntries(http.headers))
    if (context.footprint.isCacheable && !result.errors)
      this.responses.set(key, viewer, reply, context.footprint)
    return reply
  }
}
