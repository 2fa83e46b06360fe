import { setMaxListeners } from 'node:events'
import { setImmediate, setTimeout as sleep } from 'node:timers/promises'
import type { Blog } from '../../generated/mysql/client.ts'
import { ScheduledJob } from '../../platform/jobs/job.ts'
import { MAX_PER_HOST } from '../../platform/outbound/outbound.ts'
import { HostSlots } from '../../platform/outbound/slots.ts'
import type { Shop } from '../../platform/shop.ts'
import { collectBlog } from './collect-blog.ts'
import { paced, type Pace } from './pace.ts'
import { saveCollection } from './save-collections.ts'

/** From the request to the commit, which bounds the memory that downloaded feeds take. */
const BLOGS_AT_ONCE = 100
/** Collections that end within this time share a transaction. A slower round gathers for longer. */
const GATHER_MS = 200
const BLOGS_PER_READ = 100
/** A slow host's remaining blogs are then left to the next round, which must begin on time for the others. */
const ROUND_LIMIT_MS = 9 * 60_000

export const collectBlogs = new ScheduledJob({
  name: 'collect-blogs',
  description: 'collect the posts of every blog',
  cron: '*/10 * * * *',
  run: (shop, signal) => paced((pace) => runRound(shop, pace, signal)),
})

async function runRound(shop: Shop, pace: Pace, signal: AbortSignal): Promise<void> {
  const endsAt = performance.now() + ROUND_LIMIT_MS
  const slots = new HostSlots(MAX_PER_HOST, BLOGS_AT_ONCE)
  const errors: unknown[] = []
  const saves: Promise<unknown>[] = []
  const noteError = (error: unknown): unknown => errors.push(error)
  let gathering: Promise<unknown> | undefined
  setMaxListeners(0, signal)

  async function collect(blog: Blog): Promise<void> {
    if (signal.aborted || performance.now() > endsAt) return
    await pace.turn()
    const collection = await collectBlog(shop, blog, { background: true, signal })
    if (signal.aborted) return
    gathering ??= sleep(GATHER_MS + pace.pauseMs() * BLOGS_AT_ONCE).then(() => (gathering = undefined))
    const saved = gathering.then(() => saveCollection(shop, collection)).catch(noteError)
    saves.push(saved)
    // An unchanged feed leaves nothing in memory, so it need not keep its slot.
    if (collection.failure || collection.fetched.feed) await saved
  }

  const collections: Promise<unknown>[] = []
  for (const blog of await dueBlogs(shop, pace)) {
    collections.push(slots.run(new URL(blog.feedUrl).host, () => collect(blog)).catch(noteError))
    // Even queueing a thousand blogs in one go would hold requests up.
    if (collections.length % BLOGS_AT_ONCE === 0) await setImmediate()
  }
  await Promise.all(collections)
  await Promise.all(saves)
  signal.throwIfAborted()
  if (errors.length > 0) throw errors[0]
}

/** The longest unseen first, but those that failed last, so that they keep no healthy blog waiting. */
async function dueBlogs({ db, now }: Shop, pace: Pace): Promise<Blog[]> {
  const blogs: Blog[] = []
  for (let read = 0; read === blogs.length; read += BLOGS_PER_READ) {
    await pace.turn()
    const where = { id: { gt: blogs.at(-1)?.id ?? 0 } }
    blogs.push(...(await db.blog.findMany({ where, orderBy: { id: 'asc' }, take: BLOGS_PER_READ })))
  }
  const hasFailed = (blog: Blog): number => Number(blog.lastError !== null)
  return blogs
    .filter(({ pausedAt, pauseMs }) => pauseMs === 0n || pausedAt + pauseMs <= now())
    .sort((a, b) => hasFailed(a) - hasFailed(b) || Number(a.collectedAt - b.collectedAt))
}
