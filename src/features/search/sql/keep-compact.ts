import type { Shop } from '../../../platform/shop.ts'
import { repeatUntilClosed } from '../repeat-until-closed.ts'
import { postingsOf } from './postings-of.ts'

const EVERY_MS = 3_600_000

/** In a serving gateway: compacts the postings in the background, at the start and then hourly. */
export function keepCompact(shop: Shop): void {
  repeatUntilClosed(shop, async (closing) => {
    await postingsOf(shop)
      .compact(closing)
      .catch((error: unknown) => shop.log.warn({ err: error }, 'Could not compact the search index'))
    return EVERY_MS
  })
}
