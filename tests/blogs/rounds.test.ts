import { describe, expect, it } from 'vitest'
import { openShop } from '../../src/app.ts'
import { readSettings } from '../../src/platform/settings.ts'
import { emptyShop, spawnInstance, startInstance } from '../support/shop.ts'
import { answer, item, rss } from './blog-host.ts'
import { BLOG, blogHost, MINUTE, PATIENTLY, postsOf, roundIsOver, shopWithBlogs } from './support.ts'

const [ONE, TWO] = [rss([item(1)]), rss([item(2), item(1)])]

describe('a round', () => {
  it('comes every ten minutes, with the validators of the last saved answer', async () => {
    const { pages, requests, clock, subscribe, nextRound, posts, reread } = await shopWithBlogs()
    const validators = { etag: 'W/"v1"', 'last-modified': 'Thu, 01 Oct 2026 05:00:30 GMT' }
    const blog = await subscribe('/feed', answer(200, validators, ONE))
    pages['/feed'] = answer(304)
    await nextRound()
    expect((await reread(blog)).lastCollectedAt).toBe(new Date(clock.now).toISOString())
    pages['/feed'] = answer(200, { etag: '"v2"' }, TWO.slice(0, -30))
    await nextRound()
    expect((await reread(blog)).lastError).toContain('cut off')
    expect(await posts()).toHaveLength(1)
    pages['/feed'] = TWO
    await nextRound()
    expect((await reread(blog)).lastError).toBeNull()
    expect(await posts()).toHaveLength(2)
    const conditional = { 'if-none-match': validators.etag, 'if-modified-since': validators['last-modified'] }
    expect(requests.slice(1)).toMatchObject(Array(3).fill({ headers: conditional }))
  })

  it('stores a new address only when every hop is permanent and ends at a feed', async () => {
    const { pages, url, subscribe, refresh, posts } = await shopWithBlogs()
    const blog = await subscribe('/feed', ONE)
    await subscribe('/taken', rss([]))
    Object.assign(pages, {
      '/new/feed': rss([item(2, { link: 'two' })]),
      '/for-now': answer(307, { location: '/new/feed' }),
      '/for-good': answer(308, { location: '/new/feed' }),
      '/page': '<html></html>',
      '/old-page': ({ headers }, response) =>
        response.writeHead(headers['if-none-match'] ? 304 : 200).end('<html></html>'),
    })
    const movedTo = async (location) => (await refresh(blog, answer(301, { location }))).blog.feedUrl
    for (const location of ['/page', '/old-page', '/taken', '/for-now'])
      expect(await movedTo(location)).toBe(`${url}/feed`)
    expect((await posts())[0].url).toBe(`${url}/new/two`)
    expect(await movedTo('/for-good')).toBe(`${url}/new/feed`)
  })

  it('leaves a blog alone for as long as its answer asks, and keeps its posts', async () => {
    const { pages, requests, subscribe, refresh, nextRound, posts, reread } = await shopWithBlogs()
    const answers = {
      '/404': answer(404),
      '/410': answer(410),
      '/429': answer(429, { 'retry-after': 25 * 60 }),
      '/503': answer(503, { 'retry-after': 'Thu, 01 Jan 2026 00:00:00 GMT' }),
    }
    const blogs = []
    for (const path of Object.keys(answers)) blogs.push(await subscribe(path, ONE))
    Object.assign(pages, answers)
    const asked = []
    for (let round = 0; round < 5; round++) {
      requests.length = 0
      await nextRound()
      asked.push([...new Set(requests.map(({ url }) => url.slice(1)))].sort().join(' '))
    }
    expect(asked).toEqual(['404 410 429 503', '404', '404 503', '404 429', '404'])
    for (const blog of blogs) expect((await reread(blog)).lastError).toContain(blog.feedUrl.slice(-3))
    expect(await posts()).toHaveLength(4)

    await refresh(blogs[1], answer(404))
    requests.length = 0
    await nextRound()
    expect(requests.map(({ url }) => url)).not.toContain('/410')

    await refresh(blogs[1], ONE)
    pages['/410'] = TWO
    await nextRound()
    expect(await posts(blogs[1])).toHaveLength(2)
  })

  it('saves the other blogs while one hangs, and after kill -9 loses and doubles nothing', async () => {
    const { pages, url, host } = await blogHost()
    const victim = await spawnInstance(await emptyShop({ OUTBOUND_ALLOW: host }))
    const paths = Array.from({ length: 30 }, (_, n) => `/${n}`)
    for (const path of paths) pages[path] = ONE
    await Promise.all(paths.map((path) => victim.create('subscribeBlog', { url: url + path }, BLOG)))
    const hung = new Set()
    for (const path of paths) pages[path] = TWO
    for (const path of paths.slice(0, 5)) pages[path] = ({ socket }) => hung.add(socket)

    const operator = await openShop(readSettings(victim.env))
    const due = { where: { name: 'collect-blogs' }, data: { runAt: 0 } }
    await operator.db.job.updateMany(due).finally(operator.close)
    await expect.poll(() => postsOf(victim), PATIENTLY).toHaveLength(55)
    expect([...hung].map(({ destroyed }) => destroyed)).toEqual(Array(5).fill(false))
    await victim.server.stop('SIGKILL')

    for (const path of paths) pages[path] = TWO
    const heir = await startInstance(victim.env, { now: () => Date.now() + MINUTE })
    await roundIsOver(heir)
    const titles = (await postsOf(heir)).map(({ title }) => title)
    expect(titles.sort()).toEqual([...Array(30).fill('Post 1'), ...Array(30).fill('Post 2')])
  })
})
