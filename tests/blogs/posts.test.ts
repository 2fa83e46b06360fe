import { describe, expect, it } from 'vitest'
import { startInstance } from '../support/shop.ts'
import { item, rss } from './blog-host.ts'
import { postsOf, shopWithBlogs } from './support.ts'

const titles = (posts) => posts.map(({ title }) => title)
const on = (day) => ({ pubDate: `2026-10-${day}T00:00:00Z` })
const writesOfPosts = (statements) =>
  statements.filter(({ sql }) => /^\s*(INSERT|UPDATE)\b.* posts\b/s.test(sql))

describe('posts', () => {
  it('are listed newest first, of all blogs and of one, until their blog is unsubscribed', async () => {
    const { shop, subscribe, posts } = await shopWithBlogs()
    const one = await subscribe('/one', rss([item(1, on(11)), item(3, on(13))]))
    const two = await subscribe('/two', rss([item(2, on(12))], { title: 'Two' }))
    expect(titles(await posts())).toEqual(['Post 3', 'Post 2', 'Post 1'])
    const { nodes } = await shop.stranger.get(
      '{ blogs { nodes { posts(last: 1) { nodes { id title blog { id } } } } } }',
    )
    const oldest = nodes.map((blog) => blog.posts.nodes[0])
    expect(oldest).toMatchObject([
      { title: 'Post 1', blog: { id: one.id } },
      { title: 'Post 2', blog: { id: two.id } },
    ])

    expect(await shop.staff.mutate('unsubscribeBlog', { id: one.id }, 'deletedId')).toMatchObject({
      deletedId: one.id,
    })
    expect(titles(await posts())).toEqual(['Post 2'])
    const ids = [one.id, oldest[0].id, oldest[1].id]
    const found = await shop.stranger.get('query ($ids: [ID!]!) { nodes(ids: $ids) { id } }', { ids })
    expect(found).toEqual([null, null, { id: oldest[1].id }])
    for (const mutation of ['unsubscribeBlog', 'refreshBlog']) {
      expect((await shop.staff.mutate(mutation, { id: one.id })).userErrors[0].code).toBe('NOT_FOUND')
    }
  })

  it('keep their id and first-seen date through edits, a new scheme, a new link and absence', async () => {
    const { subscribe, refresh, posts } = await shopWithBlogs()
    const blog = await subscribe('/feed', rss([item(1), item(2, { pubDate: 'soon' }), item(3)]))
    const before = await posts()
    expect(titles(before)).toEqual(['Post 1', 'Post 2', 'Post 3'])
    expect(before[1].publishedAt).toBe('2027-03-01T00:00:00.000Z')

    const edit = { title: 'Edited', description: 'New text', link: 'https://blog.example/new' }
    await refresh(blog, rss([item(1, { guid: 'https://blog.example/?p=1' }), item(2, edit)]))
    const after = before.with(1, { ...before[1], title: 'Edited', contentHtml: 'New text', url: edit.link })
    expect(await posts()).toEqual(after)
    expect((await refresh(blog, rss([], { title: 'Renamed' }))).blog.title).toBe('Renamed')
    expect(await posts()).toEqual(after)
  })

  it('are dated when first seen while their own date lies in the future', async () => {
    const { clock, subscribe, refresh, posts } = await shopWithBlogs()
    const early = (title) => item(1, { title, pubDate: '2099-01-01T00:00:00Z' })
    const blog = await subscribe('/feed', rss([early('Early')]))
    clock.now += 60_000
    await refresh(blog, rss([early('Edited'), item(2, { pubDate: '2027-03-01T00:00:30Z' })]))
    expect(await posts()).toMatchObject([
      { title: 'Post 2' },
      { title: 'Edited', publishedAt: '2027-03-01T00:00:00.000Z' },
    ])
  })

  it('have balanced HTML, also around a formula', async () => {
    const { subscribe, posts } = await shopWithBlogs()
    await subscribe('/feed', rss([item(1, { description: '<![CDATA[<math><div></div><br><b>x]]>' })]))
    expect(await posts()).toMatchObject([{ contentHtml: '<div></div><br><b>x</b>' }])
  })

  it('are told apart by their link when they share a guid', async () => {
    const { subscribe, refresh, posts } = await shopWithBlogs()
    const shared = (...numbers) => rss(numbers.map((n) => item(n, { guid: 'same' })))
    const blog = await subscribe('/feed', shared(1))
    const [first] = await posts()
    await refresh(blog, shared(2, 1, 2))
    const both = await posts()
    expect(both).toMatchObject([{ title: 'Post 2' }, first])
    for (const n of [2, 1]) await refresh(blog, shared(n))
    expect(await posts()).toEqual(both)
    await refresh(blog, shared(3))
    expect(await posts()).toMatchObject([{ title: 'Post 3' }, ...both])
  })

  it('are each one post, with missing, long or similar guids', async () => {
    const { subscribe, refresh, posts } = await shopWithBlogs()
    const long = 'x'.repeat(5000)
    const items = [
      ...[`${long}a`, `${long}b`, 'http://b.example/#1', 'http://b.example/#2', 'A', 'a'].map((guid) =>
        item(0, { guid }),
      ),
      item(1, { guid: '' }),
      item(2, { guid: undefined }),
      { title: 'Note', description: 'one' },
      { title: 'Note', description: 'two' },
    ]
    const blog = await subscribe('/feed', rss(items))
    const before = await posts()
    expect(before).toHaveLength(10)
    await refresh(blog, rss(items.toReversed()))
    expect(await posts()).toEqual(before)
  })

  it('are read in one statement and written in bulk, and not at all when nothing changed', async () => {
    const { shop, subscribe, refresh } = await shopWithBlogs({}, { validators: false })
    const items = (count, fields?) => Array.from({ length: count }, (_, n) => item(n, fields))
    const blog = await subscribe('/feed', rss(items(40)))
    for (const lastBuildDate of [undefined, 'now']) {
      expect(
        writesOfPosts(await shop.statements(() => refresh(blog, rss(items(40), { lastBuildDate })))),
      ).toEqual([])
    }
    const statements = await shop.statements(() => refresh(blog, rss(items(80, { description: 'Edited' }))))
    expect(writesOfPosts(statements)).toHaveLength(2)
    expect(statements.filter(({ sql }) => /FROM posts/.test(sql))).toHaveLength(1)
  })

  it('are saved once when two instances subscribe and refresh at the same time', async () => {
    const { shop, pages, url } = await shopWithBlogs()
    const shops = [shop, await startInstance(shop.env, { now: shop.inner.now })]
    const everywhere = (mutation, input) =>
      Promise.all([0, 1, 0, 1].map((index) => shops[index].staff.mutate(mutation, input, 'blog { id }')))
    pages['/feed'] = rss([item(1)])
    const results = await everywhere('subscribeBlog', { url: `${url}/feed` })
    expect(results.flatMap(({ userErrors }) => userErrors.map(({ code }) => code))).toEqual(
      Array(3).fill('ALREADY_EXISTS'),
    )
    pages['/feed'] = rss([item(2), item(1)])
    await everywhere('refreshBlog', results.find(({ blog }) => blog).blog)
    await expect
      .poll(async () => titles(await postsOf(shops[1])), { timeout: 5000 })
      .toEqual(['Post 2', 'Post 1'])
  })

  it('are stored whole from a feed at the size limit, as one post or as thousands', async () => {
    const { shop, subscribe, posts } = await shopWithBlogs()
    const description = "'".repeat(5 * 2 ** 20 - 300)
    const [{ contentHtml }] = await posts(await subscribe('/one', rss([item(1, { description })])))
    expect(contentHtml.length).toBe(description.length)
    await subscribe('/many', rss(Array.from({ length: 5001 }, (_, n) => item(n))))
    expect(await shop.inner.db.post.count()).toBe(1 + 5000)
  })
})
