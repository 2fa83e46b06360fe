import { randomUUID } from 'node:crypto'
import type { IncomingMessage } from 'node:http'
import type { Logger } from 'pino'
import type { HeaderList, Reply } from './reply.ts'

/** Logs a request without its token, document or variables. Returns the header that leads a client to the log. */
export function logRequest(
  log: Logger,
  { method, url, headers }: IncomingMessage,
  { status, faults }: Reply,
  milliseconds: number,
): HeaderList {
  const given = String(headers['x-request-id'] ?? '')
  const requestId = /^[\w.:-]{1,128}$/.test(given) ? given : randomUUID()
  const request = { requestId, method, path: url!.split('?')[0], status, ms: Math.round(milliseconds) }
  log.debug(request, 'A request was answered')
  // One failed load fails every field that waited for it.
  for (const err of new Set(faults)) log.error({ ...request, err }, 'A request failed')
  return ['x-request-id', requestId]
}
