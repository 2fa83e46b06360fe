import { availableParallelism } from 'node:os'
import { join } from 'node:path'
import { Semaphore } from 'async-mutex'
import type { Reply } from '../../platform/outbound/outbound.ts'
import { packageRoot } from '../../platform/package.ts'
import { perShop, type Shop } from '../../platform/shop.ts'
import type { Download, Page } from './reader/read-page.ts'

const THREADS = Math.min(2, availableParallelism())
const TIME_LIMIT_MS = 20_000

const readersOf = perShop(async (shop) => {
  const { Piscina } = await import('piscina')
  const pool = new Piscina<Download, Page>({
    // A thread cannot load TypeScript, so it runs the built file also when the rest runs from source.
    filename: join(packageRoot, 'dist/src/features/blogs/reader/read-page.js'),
    execArgv: [],
    minThreads: 0,
    maxThreads: THREADS,
    idleTimeout: 5000,
    resourceLimits: { maxOldGenerationSizeMb: 256 },
  })
  pool.on('error', (error) => shop.log.warn({ err: error }, 'A feed reader failed'))
  return { pool, turns: new Semaphore(THREADS) }
})

/** Decodes, parses and sanitizes off the main thread, within limits of time and memory. */
export async function readInThread(
  shop: Shop,
  { body, header, url }: Reply,
  knownDigests: Set<string>,
): Promise<Page> {
  const { pool, turns } = await readersOf(shop)
  const download = {
    body,
    contentType: header('content-type'),
    url: url.href,
    zone: shop.calendar.zone,
    knownDigests,
  }
  try {
    // The time limit begins with the turn, so that waiting behind other feeds does not count.
    return await turns.runExclusive(() => pool.run(download, { signal: AbortSignal.timeout(TIME_LIMIT_MS) }))
  } catch (error) {
    const { name, code } = error as NodeJS.ErrnoException
    if (!['AbortError', 'RangeError'].includes(name) && code !== 'ERR_WORKER_OUT_OF_MEMORY') throw error
    return { fault: 'the answer is too complex to read within the limits of time and memory' }
  }
}
