import { setMaxListeners } from 'node:events'
import { setTimeout as sleep } from 'node:timers/promises'
import type { Blog } from '../../generated/mysql/client.ts'
import { ScheduledJob } from '../../platform/jobs/job.ts'
import { MAX_PER_HOST } from '../../platform/outbound/outbound.ts'
import { HostSlots } from '../../platform/outbound/slots.ts'
import type { Shop } from '../../platform/shop.ts'
import { collectBlog } from './collect-blog.ts'
import { saveCollection } from './save-collections.ts'

/** From the request to the commit, which bounds the memory that downloaded feeds take. */
const BLOGS_AT_ONCE = 100
/** Collections that end within this time share a transaction. */
const GATHER_MS = 250
/** A slow host's remaining blogs are then left to the next round, which must begin on time for the others. */
const ROUND_LIMIT_MS = 9 * 60_000

export const collectBlogs = new ScheduledJob({
  name: 'collect-blogs',
  description: 'collect the posts of every blog',
  cron: '*/10 * * * *',
  run: runRound,
})

async function runRound(shop: Shop, signal: AbortSignal): Promise<void> {
  const endsAt = performance.now() + ROUND_LIMIT_MS
  const slots = new HostSlots(MAX_PER_HOST, BLOGS_AT_ONCE)
  const errors: unknown[] = []
  const saves: Promise<unknown>[] = []
  const noteError = (error: unknown): unknown => errors.push(error)
  let gathering: Promise<unknown> | undefined
  setMaxListeners(0, signal)

  async function collect(blog: Blog): Promise<void> {
    if (signal.aborted || performance.now() > endsAt) return
    const collection = await collectBlog(shop, blog, { background: true, signal })
    if (signal.aborted) return
    gathering ??= sleep(GATHER_MS).then(() => (gathering = undefined))
    const saved = gathering.then(() => saveCollection(shop, collection)).catch(noteError)
    saves.push(saved)
    // An unchanged feed leaves nothing in memory, so it need not keep its slot.
    if (collection.failure || collection.fetched.feed) await saved
  }

  const blogs = await dueBlogs(shop)
  await Promise.all(
    blogs.map((blog) => slots.run(new URL(blog.feedUrl).host, () => collect(blog)).catch(noteError)),
  )
  await Promise.all(saves)
  signal.throwIfAborted()
  if (errors.length > 0) throw errors[0]
}

/** Those that failed last time go last, so that they keep no healthy blog waiting. */
async function dueBlogs({ db, now }: Shop): Promise<Blog[]> {
  const blogs = await db.blog.findMany({ orderBy: { collectedAt: 'asc' } })
  return blogs
    .filter(({ pausedAt, pauseMs }) => pauseMs === 0n || pausedAt + pauseMs <= now())
    .sort((a, b) => Number(a.lastError !== null) - Number(b.lastError !== null))
}
