import type { IncomingHttpHeaders } from 'node:http'
import { LRUCache } from 'lru-cache'
import Negotiator from 'negotiator'
import { HttpError, JSON_TYPE } from './reply.ts'

const RESPONSE_TYPE = 'application/graphql-response+json; charset=utf-8'
/** A client that takes anything may be an old one, so it gets the first. */
const TYPES = [JSON_TYPE, RESPONSE_TYPE]

/** How a client wants its answer. */
export interface Format {
  /** Two letters or digits that differ between formats. */
  name: string
  type: string
  takesGzip: boolean
}

/** Clients send few distinct headers, and negotiating costs more than a cached answer does. */
const formats = new LRUCache<string, Format>({
  maxSize: 2 ** 18,
  sizeCalculation: (_, headers) => 200 + headers.length,
})

export function formatOf(headers: IncomingHttpHeaders): Format {
  const key = `${headers.accept ?? ''}\n${headers['accept-encoding'] ?? ''}`
  let format = formats.get(key)
  if (!format) formats.set(key, (format = negotiate(headers)))
  return format
}

export function prefersHtml(headers: IncomingHttpHeaders): boolean {
  return new Negotiator({ headers }).mediaType([...TYPES, 'text/html']) === 'text/html'
}

function negotiate(headers: IncomingHttpHeaders): Format {
  const negotiator = new Negotiator({ headers })
  const type = headers.accept ? negotiator.mediaType(TYPES) : JSON_TYPE
  if (!type)
    throw new HttpError(406, 'Accept must allow application/graphql-response+json or application/json.')
  const takesGzip = negotiator.encoding(['gzip', 'identity']) === 'gzip'
  return { name: `${takesGzip ? 'z' : 'i'}${TYPES.indexOf(type)}`, type, takesGzip }
}
