import type { OutgoingHttpHeaders, ServerResponse } from 'node:http'

export const JSON_TYPE = 'application/json; charset=utf-8'

export interface Reply {
  status: number
  headers: OutgoingHttpHeaders
  body: string | Buffer
}

/** Refuses a request before GraphQL sees it. */
export class HttpError extends Error {
  constructor(
    readonly status: number,
    message: string,
    readonly code = 'BAD_REQUEST',
    readonly headers: OutgoingHttpHeaders = {},
  ) {
    super(message)
  }
}

export function jsonReply(status: number, content: unknown, headers: OutgoingHttpHeaders = {}): Reply {
  const body = Buffer.from(JSON.stringify(content))
  return { status, headers: { 'content-type': JSON_TYPE, 'content-length': body.length, ...headers }, body }
}

export function send(response: ServerResponse, { status, headers, body }: Reply): void {
  response.writeHead(status, headers).end(body)
}
