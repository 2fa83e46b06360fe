import { hash } from 'node:crypto'
import { promisify } from 'node:util'
import { gzip } from 'node:zlib'
import type { Outcome } from '../graphql/apollo.ts'
import { faultsBehind } from '../graphql/errors.ts'
import type { MaybeAsync } from '../platform/maybe-async.ts'
import type { Format } from './format.ts'
import { JSON_TYPE, NEVER_STORED, type HeaderList, type Reply } from './reply.ts'

const COMPRESS_FROM_BYTES = 2048

const compress = promisify(gzip)
// Unlike a small Buffer, its bytes share no pool that a cached reply would keep alive.
const encoder = new TextEncoder()

export interface GraphqlReply extends Reply {
  /** Set for a reply that a browser or proxy may keep and ask about again. */
  validator?: { tag: string; headers: HeaderList }
}

/** Who may keep a reply, if anyone. */
export type Audience = 'public' | 'private' | undefined

/** A result as the very bytes and headers that are sent, so that sending it again costs nothing more. */
export function graphqlReply(
  outcome: Outcome,
  format: Format,
  audience: Audience,
  isKept: boolean,
): MaybeAsync<GraphqlReply> {
  // Under plain JSON, only 200 tells a client that the body is GraphQL's and not a proxy's.
  const status = outcome.status === 400 && format.type === JSON_TYPE ? 200 : outcome.status
  const json = JSON.stringify(outcome.result)
  const validator = audience && validatorOf(json, audience)
  const reply = (body: Uint8Array | string, ...more: HeaderList): GraphqlReply => {
    const headers = ['content-type', format.type, 'content-length', String(Buffer.byteLength(body)), ...more]
    headers.push(...(validator?.headers ?? ['cache-control', NEVER_STORED]))
    if (status === 405) headers.push('allow', 'POST')
    return { status, headers, body, validator, faults: faultsBehind(outcome.result.errors) }
  }
  if (!format.takesGzip || Buffer.byteLength(json) < COMPRESS_FROM_BYTES)
    return reply(isKept ? encoder.encode(json) : json)
  // The copy lets go of zlib's larger buffer.
  return compress(json).then((packed) => reply(new Uint8Array(packed), 'content-encoding', 'gzip'))
}

/** 304 for a client that holds this reply already. */
export function unlessHeld(reply: GraphqlReply, ifNoneMatch: string | undefined): Reply {
  const { validator } = reply
  const isHeld = ifNoneMatch && validator && (ifNoneMatch === '*' || ifNoneMatch.includes(validator.tag))
  return isHeld ? { status: 304, headers: validator.headers } : reply
}

/** The tag comes from the content, so every instance gives the same. `no-cache` means "ask before use". */
function validatorOf(json: string, audience: string): GraphqlReply['validator'] {
  const tag = `"${hash('sha1', json, 'base64url')}"`
  return {
    tag,
    headers: [
      'etag',
      `W/${tag}`,
      'cache-control',
      `${audience}, no-cache`,
      'vary',
      'Accept, Accept-Encoding',
    ],
  }
}
