import { gzipSync } from 'node:zlib'
import { expect, it } from 'vitest'
import { startNameServer } from '../outbound/name-server.ts'
import { endless } from '../outbound/stand-in.ts'
import { answer, item, rss } from './blog-host.ts'
import { blogHost, PATIENTLY, shopWithBlogs } from './support.ts'

it('gives up a feed that is too large, too slow or broken, records why, and changes no post', async () => {
  const { subscribe, refresh, posts } = await shopWithBlogs()
  const gigabyte = Buffer.concat(Array(1024).fill(gzipSync(Buffer.alloc(2 ** 20, ' '))))
  const cases = [
    [endless(Buffer.alloc(2 ** 18, ' '), 1), 'SOURCE_UNAVAILABLE', 'larger than 5 MB'],
    [answer(200, { 'content-encoding': 'gzip' }, gigabyte), 'SOURCE_UNAVAILABLE', 'larger than 5 MB'],
    [endless(' ', 100), 'SOURCE_UNAVAILABLE', 'within 10 s'],
    [
      answer(200, { 'content-encoding': 'br' }, 'Not compressed'),
      'SOURCE_UNAVAILABLE',
      'compressed answer is',
    ],
    [answer(410, { 'content-encoding': 'gzip' }, 'Not compressed'), 'SOURCE_UNAVAILABLE', 'gone for good'],
    [answer(500), 'SOURCE_UNAVAILABLE', '500'],
    ['<html>Maintenance</html>', 'NOT_A_FEED', 'not RSS or Atom'],
    ['', 'NOT_A_FEED', 'empty'],
    [
      `<?xml version="1.0" encoding="iso-2022-kr"?>${rss([item(2)])}`,
      'NOT_A_FEED',
      'iso-2022-kr, is not supported',
    ],
    [answer(101, { connection: 'upgrade', upgrade: 'websocket' }), 'SOURCE_UNAVAILABLE', 'another protocol'],
    [({ socket }) => socket.write('HTTP/1.0 200 OK\r\n\r\n<rss>'), 'SOURCE_UNAVAILABLE', 'within 10 s'],
    [
      ({ socket }) => socket.end('HTTP/1.1 200 OK\r\ncontent-length: 9\r\n\r\n<rss>'),
      'SOURCE_UNAVAILABLE',
      'was cut',
    ],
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

it('finds a blog by its name while other names get no answer, and checks the address that it gets', async () => {
  const silent = Array.from({ length: 8 }, (_, n) => `silent-${n}.test`)
  const { asked } = await startNameServer({
    'blog.test': ['127.0.0.1'],
    ...Object.fromEntries(silent.map((name) => [name, null])),
  })
  const { pages, port, trySubscribing } = await shopWithBlogs()
  const messageOf = async (url) => (await trySubscribing(url)).userErrors[0]?.message
  const unlisted = await blogHost()
  pages['/feed'] = rss([item(1)])
  const failures = []
  const waiting = silent.map(async (name) => failures.push(await messageOf(`http://${name}:${port}/feed`)))
  await expect.poll(() => asked.size, PATIENTLY).toBe(silent.length)

  expect((await trySubscribing(`http://blog.test:${port}/feed`)).blog.title).toBe('Low Tide')
  expect(failures).toEqual([])
  expect(await messageOf(`http://blog.test:${unlisted.port}/feed`)).toContain('OUTBOUND_ALLOW')
  expect(await messageOf(`http://nobody.test:${port}/feed`)).toContain('the host name is unknown')
  await Promise.all(waiting)
  expect(failures).toEqual(silent.map(() => expect.stringContaining('The blog is unavailable')))
})
