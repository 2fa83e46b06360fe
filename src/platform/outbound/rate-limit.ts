import { setTimeout as sleep } from 'node:timers/promises'
import { Semaphore, withTimeout, type SemaphoreInterface } from 'async-mutex'
import type { Shop } from '../shop.ts'
import { OutboundError } from './outbound-error.ts'

/** A little over a second, because requests do not arrive as evenly as they leave. */
const WINDOW_MS = 1100
const POLL_MS = 50
const MAX_WAIT_MS = 30_000

/**
 * A service's requests per second. Each request takes a slot that frees itself a second later. The slots
 * are shared through Redis; without it each instance counts for itself.
 */
export class RateLimit {
  private readonly slots: SemaphoreInterface
  private readonly tooBusy = new OutboundError('too many requests are waiting for its rate limit')

  constructor(
    private readonly shop: Shop,
    private readonly name: string,
    private readonly perSecond: number,
  ) {
    this.slots = withTimeout(new Semaphore(perSecond), MAX_WAIT_MS, this.tooBusy)
  }

  async waitForTurn(priority: number, signal?: AbortSignal): Promise<void> {
    const giveUpAt = performance.now() + MAX_WAIT_MS
    const [, release] = await this.slots.acquire(1, priority)
    try {
      while (!signal?.aborted && (await this.takeSharedSlot()) === false) {
        if (performance.now() > giveUpAt) throw this.tooBusy
        await sleep(POLL_MS)
      }
    } finally {
      if (signal?.aborted) release()
      else setTimeout(release, WINDOW_MS)
    }
  }

  private async takeSharedSlot(): Promise<boolean | undefined> {
    const { redis } = this.shop
    if (!redis) return undefined
    const { Semaphore: SharedSemaphore } = await import('redis-semaphore')
    const once = { lockTimeout: WINDOW_MS, refreshInterval: 0, acquireAttemptsLimit: 1, retryInterval: 0 }
    return redis.attempt((client) =>
      new SharedSemaphore(client, redis.key(`rate:${this.name}`), this.perSecond, once).tryAcquire(),
    )
  }
}
