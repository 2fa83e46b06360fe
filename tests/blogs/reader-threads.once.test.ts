import { setTimeout } from 'node:timers/promises'
import { pino } from 'pino'
import { describe, expect, it, vi } from 'vitest'
import { ReaderThreads } from '../../src/features/blogs/reader-threads.ts'
import { afterThreadTime } from '../../src/features/blogs/thread-time.ts'
import { item, rss } from './blog-host.ts'
import { MINUTE, PATIENTLY, shopWithBlogs } from './support.ts'

/** The parser looks through all open tags for each end tag, so this takes minutes. */
const SLOW = rss([item(1, { description: `<![CDATA[${'<b>'.repeat(500_000)}${'</i>'.repeat(500_000)}]]>` })])

const downloadOf = (feed) => ({
  body: Buffer.from(feed),
  url: 'https://blog.example/',
  zone: 'UTC',
  knownDigests: new Set(),
})
const readersWithin = (...limits) =>
  new ReaderThreads(
    pino({ enabled: false }),
    limits.map((limitMs) => ({ threads: 1, limitMs })),
  )

describe('the reader threads', () => {
  it('read a good feed while slow ones wait for each other', async () => {
    const { pages, clock, requests, subscribe, refresh, posts, reread } = await shopWithBlogs()
    const slow = []
    for (const path of ['/a', '/b', '/c']) slow.push(await subscribe(path, rss([item(1)])))
    const good = await subscribe('/good', rss([item(1)]))
    Object.assign(pages, { '/a': SLOW, '/b': SLOW, '/c': SLOW })
    clock.now += 10 * MINUTE
    await expect.poll(() => requests.length, PATIENTLY).toBe(8)
    await setTimeout(500)

    await refresh(good, rss([item(2), item(1)]))
    expect(await posts(good)).toHaveLength(2)
    for (const blog of slow) expect((await reread(blog)).lastError).toBeNull()
  })

  it('give up a feed that takes too much memory, and go on', async () => {
    const { subscribe, refresh, posts } = await shopWithBlogs()
    const blog = await subscribe('/feed', rss([item(1)]))
    const { blog: failed } = await refresh(blog, rss([item(1, { description: '<a/>.'.repeat(1_040_000) })]))
    expect(failed.lastError).toContain('more than 256 MB')
    await refresh(blog, rss([item(2), item(1)]))
    expect(await posts()).toHaveLength(2)
  })

  it('give up a feed that outlasts the last limit, and read one that outlasts only the first', async () => {
    expect(await readersWithin(100, 200).read(downloadOf(SLOW))).toEqual({
      fault: 'the answer takes too long to read',
    })
    const long = rss(Array.from({ length: 5000 }, (_, n) => item(n, { description: '<p>Text</p>' })))
    expect((await readersWithin(0, 20_000).read(downloadOf(long))).feed.posts).toHaveLength(5000)
  })

  it('are not charged for time in which they could not run', async () => {
    const giveUp = vi.fn()
    const stop = afterThreadTime(1000, giveUp)
    await setTimeout(1200)
    for (const end = performance.now() + 1200; performance.now() < end;);
    await setTimeout(200)
    stop()
    expect(giveUp).not.toHaveBeenCalled()
  })
})
