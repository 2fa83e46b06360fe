import { gzipSync } from 'node:zlib'
import { expect, it } from 'vitest'
import { endless } from '../outbound/stand-in.ts'
import { answer, item, rss } from './blog-host.ts'
import { shopWithBlogs } from './support.ts'

it('gives up a feed that is too large, too slow or broken, records why, and changes no post', async () => {
  const { subscribe, refresh, posts } = await shopWithBlogs()
  const gigabyte = Buffer.concat(Array(1024).fill(gzipSync(Buffer.alloc(2 ** 20, ' '))))
  const cases = [
    [endless(Buffer.alloc(2 ** 18, ' '), 1), 'SOURCE_UNAVAILABLE', 'larger than 5 MB'],
    [answer(200, { 'content-encoding': 'gzip' }, gigabyte), 'SOURCE_UNAVAILABLE', 'larger than 5 MB'],
    [endless(' ', 100), 'SOURCE_UNAVAILABLE', 'within 10 s'],
    [answer(500), 'SOURCE_UNAVAILABLE', '500'],
    ['<html>Maintenance</html>', 'NOT_A_FEED', 'not RSS or Atom'],
    ['', 'NOT_A_FEED', 'empty'],
  ]
  await Promise.all(
    cases.map(async ([page, code, cause], n) => {
      const blog = await subscribe(`/${n}`, rss([item(1)]))
      const before = await posts(blog)
      const message = expect.stringContaining(cause)
      expect(await refresh(blog, page)).toMatchObject({
        blog: { lastError: message, lastCollectedAt: blog.lastCollectedAt },
        userErrors: [{ code, message }],
      })
      expect(await posts(blog)).toEqual(before)
    }),
  )
})
