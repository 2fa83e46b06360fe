import { DateTime } from 'luxon'

const MAX_WAIT_MS = 24 * 3_600_000

/** The wait that a `Retry-After` header asks for, at most a day. One that is over or unreadable is none. */
export function retryAfterMs(header: string | undefined, now: number): number | undefined {
  if (!header) return undefined
  const wait = /^\d+$/.test(header) ? Number(header) * 1000 : DateTime.fromHTTP(header).toMillis() - now
  return wait > 0 ? Math.min(wait, MAX_WAIT_MS) : undefined
}
