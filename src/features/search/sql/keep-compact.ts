import { setTimeout } from 'node:timers/promises'
import type { Shop } from '../../../platform/shop.ts'
import { postingsOf } from './postings-of.ts'

const EVERY_MS = 3_600_000

/** In a serving gateway: compacts the postings in the background, at the start and then hourly. */
export function keepCompact(shop: Shop): void {
  const closing = new AbortController()
  const { signal } = closing
  async function run(): Promise<void> {
    while (!signal.aborted) {
      await postingsOf(shop)
        .compact(signal)
        .catch((error: unknown) => shop.log.warn({ err: error }, 'Could not compact the search index'))
      await setTimeout(EVERY_MS, null, { signal, ref: false }).catch(() => {})
    }
  }
  const running = run()
  shop.onClose(() => {
    closing.abort()
    return running
  })
}
