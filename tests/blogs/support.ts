import { expect, onTestFinished } from 'vitest'
import { startShop } from '../support/shop.ts'
import { startBlogHost } from './blog-host.ts'

export const MINUTE = 60_000
export const BLOG = 'blog { id title feedUrl platform lastCollectedAt lastError }'
export const PATIENTLY = { timeout: 40_000 }

export async function blogHost(options?) {
  const host = await startBlogHost(options)
  onTestFinished(host.stop)
  return host
}

export function postsOf(shop, blog?) {
  return shop.stranger.all(
    `query ($blogId: ID, $after: String) { posts(blogId: $blogId, first: 100, after: $after) {
      nodes { id title url contentHtml publishedAt } pageInfo { hasNextPage endCursor } } }`,
    { blogId: blog?.id },
  )
}

export async function roundIsOver({ inner: { db, now } }) {
  const planned = { name: 'collect-blogs', worker: null, lastError: null, runAt: { gt: now() } }
  await expect.poll(() => db.job.count({ where: planned }), PATIENTLY).toBe(1)
}

/** A shop that may reach one blog host, on a clock that stands still until a test moves it. */
export async function shopWithBlogs(settings = {}, hostOptions = {}) {
  const host = await blogHost(hostOptions)
  const clock = { now: Date.parse('2027-03-01T00:00:00Z') }
  const shop = await startShop({ OUTBOUND_ALLOW: host.host, ...settings }, { now: () => clock.now })
  const trySubscribing = (url) =>
    shop.staff.mutate('subscribeBlog', { url: url.replace(/^\//, `${host.url}/`) }, BLOG)
  return {
    ...host,
    shop,
    clock,
    trySubscribing,
    subscribe(path, page) {
      host.pages[path] = page
      return shop.create('subscribeBlog', { url: host.url + path }, BLOG)
    },
    refresh(blog, page?) {
      if (page !== undefined) host.pages[new URL(blog.feedUrl).pathname] = page
      clock.now += 1000
      return shop.staff.mutate('refreshBlog', { id: blog.id }, BLOG)
    },
    posts: (blog?) => postsOf(shop, blog),
    reread: ({ id }) =>
      shop.staff.get(`query ($id: ID!) { node(id: $id) { ... on ${BLOG.replace('b', 'B')} } }`, { id }),
    nextRound(minutes = 10) {
      clock.now += minutes * MINUTE
      return roundIsOver(shop)
    },
  }
}
