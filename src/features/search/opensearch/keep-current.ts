import { setTimeout } from 'node:timers/promises'
import type { Shop } from '../../../platform/shop.ts'
import { beginBuild, continueBuild } from './build-index.ts'
import { clientOf, faultOf } from './client.ts'
import { checkIndexes, sendQueue } from './send-queue.ts'

const POLL_MS = 250
const CHECK_MS = 2000

/** In a serving gateway: sends OpenSearch what changed, and builds its index when there is none. */
export async function keepClusterCurrent(shop: Shop): Promise<void> {
  if (!shop.settings.OPENSEARCH_URL) return
  const client = await clientOf(shop)
  const closing = new AbortController()
  let checkAt = 0
  let isFailing = false

  /** Returns whether there may be more to do at once. */
  async function step(): Promise<boolean> {
    const hasSent = await sendQueue(shop)
    if (performance.now() < checkAt) return hasSent
    await checkIndexes(shop)
    if (await shop.db.searchState.findUnique({ where: { role: 'live' } })) {
      checkAt = performance.now() + CHECK_MS
      isFailing = false
      return hasSent
    }
    await beginBuild(shop)
    await continueBuild(shop)
    return true
  }

  function report(error: Error): false {
    if (!isFailing && !closing.signal.aborted) shop.log.warn(faultOf(error))
    isFailing = true
    return false
  }

  async function run(): Promise<void> {
    while (!closing.signal.aborted) {
      const isBusy = await step().catch(report)
      await setTimeout(isBusy ? 0 : POLL_MS, null, { signal: closing.signal }).catch(() => {})
    }
  }

  const running = run()
  shop.onClose(async () => {
    closing.abort()
    // Closing the client would wait for its requests, and a frozen cluster answers none.
    for (const connection of client.connectionPool.connections) connection.agent.destroy()
    await running
    await client.close()
  })
}
