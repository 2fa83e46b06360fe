import { subscribe, unsubscribe } from 'node:diagnostics_channel'
import { setTimeout as sleep } from 'node:timers/promises'
import { Mutex } from 'async-mutex'
import type { MaybeAsync } from '../../platform/maybe-async.ts'

const INCOMING_REQUESTS = 'http.server.request.start'
const MEMORY_MS = 100
/** Reached at 200 requests a second. However busy the shop is, a round does 100 blogs a second. */
const MAX_PAUSE_MS = 10
const PAUSE_PER_RECENT_REQUEST_MS = 0.5

export interface Pace {
  pauseMs(): number
  /** Lets callers go on one by one, a pause apart. */
  turn(): MaybeAsync<void>
}

/** Work that runs at full speed in an idle process, and spreads itself thin while that serves requests. */
export async function paced(work: (pace: Pace) => Promise<void>): Promise<void> {
  let [count, countedAt] = [0, 0]
  const recentRequests = (): number => count * Math.exp((countedAt - performance.now()) / MEMORY_MS)
  const onRequest = (): void => void ([count, countedAt] = [recentRequests() + 1, performance.now()])
  const pauseMs = (): number =>
    Math.min(MAX_PAUSE_MS, Math.floor(recentRequests() * PAUSE_PER_RECENT_REQUEST_MS))
  const queue = new Mutex()
  const pause = (): MaybeAsync<void> => (pauseMs() > 0 ? sleep(pauseMs()) : undefined)
  const turn = (): MaybeAsync<void> => (pauseMs() > 0 ? queue.runExclusive(pause) : undefined)

  subscribe(INCOMING_REQUESTS, onRequest)
  try {
    await sleep(MEMORY_MS / 2)
    await work({ pauseMs, turn })
  } finally {
    unsubscribe(INCOMING_REQUESTS, onRequest)
  }
}
