import type { IncomingMessage } from 'node:http'
import readRawBody from 'raw-body'
import { z } from 'zod'
import { HttpError } from './reply.ts'

const MAX_BODY_BYTES = 2 ** 20

const jsonObject = z.custom<Record<string, unknown>>(
  (value) => typeof value === 'object' && !Array.isArray(value),
  'expected an object',
)
const parameters = z.object({
  query: z.string().nullish(),
  operationName: z.string().nullish(),
  variables: jsonObject.nullish(),
  extensions: jsonObject.nullish(),
})

export type Parameters = z.output<typeof parameters>

/** The text that holds the request's parameters: a POST's body, or a GET's query string. */
export function readParameterText(request: IncomingMessage, search: string): Promise<string> | string {
  const { method, headers } = request
  const isJson = /^application\/json\s*(;|$)/i.test(headers['content-type'] ?? '')
  if (method === 'GET') {
    // A browser sends none of these to another origin without asking first.
    if (isJson || headers['apollo-require-preflight'] || headers['x-apollo-operation-name']) return search
    throw new HttpError(
      400,
      'To prevent cross-site request forgery, a GET needs the header "Content-Type: application/json" or "Apollo-Require-Preflight: true".',
    )
  }
  if (method !== 'POST')
    throw new HttpError(405, 'Send GraphQL by GET or POST.', 'BAD_REQUEST', { allow: 'GET, POST' })
  if (!isJson) throw new HttpError(415, 'A POST needs the header "Content-Type: application/json".')
  return readRawBody(request, { length: headers['content-length'], limit: MAX_BODY_BYTES }).then(
    String,
    (error: { status?: number }) => {
      if (error.status !== 413) throw new HttpError(400, 'The body was cut off.')
      throw new HttpError(413, `The body is larger than ${MAX_BODY_BYTES} bytes.`, 'BAD_REQUEST', {
        connection: 'close',
      })
    },
  )
}

export function parseParameters(method: string, text: string): Parameters {
  const parsed = parameters.safeParse(method === 'GET' ? fromQueryString(text) : parseJson('The body', text))
  if (parsed.success) return parsed.data
  const { path, message } = parsed.error.issues[0]!
  throw new HttpError(400, `${path.join('.') || 'The body'}: ${message}.`)
}

function fromQueryString(search: string): object {
  const given = [...new URLSearchParams(search)].filter(([, value]) => value !== '')
  return Object.fromEntries(
    given.map(([name, value]) => [
      name,
      name === 'variables' || name === 'extensions' ? parseJson(name, value) : value,
    ]),
  )
}

function parseJson(name: string, text: string): unknown {
  try {
    return JSON.parse(text)
  } catch {
    throw new HttpError(400, `${name} is not valid JSON.`)
  }
}
