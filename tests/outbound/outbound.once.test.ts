import { brotliCompressSync, gzipSync } from 'node:zlib'
import fc from 'fast-check'
import { describe, expect, it, onTestFinished } from 'vitest'
import { isPublic } from '../../src/platform/outbound/guard.ts'
import { send } from '../../src/platform/outbound/outbound.ts'
import { RateLimit } from '../../src/platform/outbound/rate-limit.ts'
import { retryAfterMs } from '../../src/platform/outbound/retry-after.ts'
import { isInstalled } from '../support/servers.ts'
import { startInstance, startShop, throwawayRedis } from '../support/shop.ts'
import { endless, startStandIn } from './stand-in.ts'

async function serve(answer) {
  const server = await startStandIn(answer)
  onTestFinished(server.stop)
  return server
}

const ok = (_request, response) => response.end('ok')
const redirect = (status, location) => (_request, response) => response.writeHead(status, { location }).end()
const shopAllowing = async (...servers) =>
  (await startShop({ OUTBOUND_ALLOW: servers.map(({ host }) => host).join() })).inner
const gaps = ({ requests }, step = 1) => requests.slice(step).map(({ at }, index) => at - requests[index].at)

describe('retries', () => {
  it('repeats a GET twice, half a second apart, after a cut connection or a server error', async () => {
    const server = await serve((request, response) =>
      server.requests.length === 1 ? request.destroy() : response.writeHead(502).end(),
    )
    expect((await send(await shopAllowing(server), server.url)).status).toBe(502)
    expect(server.requests).toHaveLength(3)
    expect(Math.min(...gaps(server))).toBeGreaterThan(490)
  })

  it('waits out a short Retry-After, and hands a long one to the caller', async () => {
    const server = await serve((_request, response) =>
      response.writeHead(429, { 'retry-after': server.requests.length === 1 ? '1' : '120' }).end(),
    )
    const reply = await send(await shopAllowing(server), server.url)
    expect(reply).toMatchObject({ status: 429, retryAfterMs: 120_000 })
    expect(server.requests).toHaveLength(2)
    expect(gaps(server)[0]).toBeGreaterThan(990)
  })

  it.each([
    ['Thu, 01 Jan 1970 00:01:00 GMT', 59_000],
    ['Thu, 01 Jan 1970 00:00:00 GMT', undefined],
    ['99999999999', 86_400_000],
    ['soon', undefined],
  ])('reads Retry-After: %s', (header, wait) => expect(retryAfterMs(header, 1000)).toBe(wait))

  it.each([503, 307])('sends a POST once when the answer is %i', async (status) => {
    const server = await serve(redirect(status, '/elsewhere'))
    const request = { method: 'POST', body: '{}', trusted: true, ignoreBody: true }
    expect((await send(await shopAllowing(), server.url, request)).status).toBe(status)
    expect(server.requests).toHaveLength(1)
  })
})

describe('limits', () => {
  it('gives up on an answer that trickles, and does not ask again', async () => {
    const server = await serve(endless('.', 20))
    const sent = send(await shopAllowing(server), server.url, { timeoutMs: 1000 })
    await expect(sent).rejects.toThrow('no whole answer came within 1 s')
    expect(server.requests).toHaveLength(1)
  })

  it.each([
    ['gzip', gzipSync],
    ['br', (bytes) => brotliCompressSync(bytes, { params: { 1: 1 } })],
    ['identity', (bytes) => bytes],
  ])('reads 5 MB in %s and not a byte more', async (encoding, compress) => {
    const server = await serve(({ url }, response) =>
      response.setHeader('content-encoding', encoding).end(compress(Buffer.alloc(Number(url.slice(1))))),
    )
    const shop = await shopAllowing(server)
    expect((await send(shop, `${server.url}/5242880`)).body.length).toBe(5_242_880)
    await expect(send(shop, `${server.url}/5242881`)).rejects.toThrow('larger than 5 MB')
  })

  it('stops after five redirects', async () => {
    const server = await serve(redirect(302, '/again'))
    await expect(send(await shopAllowing(server), server.url)).rejects.toThrow('more than 5 times')
    expect(server.requests).toHaveLength(6)
  })

  it('follows a redirect to an address in unescaped UTF-8', async () => {
    const moved = redirect(301, Buffer.from('/글').toString('latin1'))
    const server = await serve((request, response) => (request.url === '/' ? moved : ok)(request, response))
    expect((await send(await shopAllowing(server), server.url)).url.pathname).toBe(encodeURI('/글'))
  })

  it('has ten requests open to a host, while another host is served', async () => {
    const held = []
    const [slow, quick] = [await serve((_request, response) => held.push(response)), await serve(ok)]
    const shop = await shopAllowing(slow, quick)
    const replies = Promise.allSettled(Array.from({ length: 300 }, () => send(shop, slow.url)))
    await expect.poll(() => held.length).toBe(10)
    expect((await send(shop, quick.url)).status).toBe(200)
    expect(held).toHaveLength(10)
    slow.server.on('request', ok)
    held.forEach((response) => response.end())
    expect((await replies).filter(({ value }) => value?.status === 200)).toHaveLength(300)
  })

  async function sendSix(shops, server) {
    const limits = shops.map((shop) => new RateLimit(shop, 'test', 2))
    const one = (index) => send(shops[index], server.url, { trusted: true, rateLimit: limits[index] })
    await Promise.all([0, 1, 2, 3, 4, 5].map((count) => one(count % shops.length)))
    // The first requests also load the client, and so leave late.
    return server.requests[5].at - server.requests[2].at
  }

  it('keeps a rate limit without Redis', async () => {
    expect(await sendSix([await shopAllowing()], await serve(ok))).toBeGreaterThan(800)
  })

  it.runIf(isInstalled('redis-server'))('shares a rate limit through Redis, and outlives it', async () => {
    const redis = await throwawayRedis()
    const first = await startShop({ REDIS_URL: redis.url })
    const shops = [first.inner, (await startInstance(first.env)).inner]
    const server = await serve(ok)
    expect(await sendSix(shops, server)).toBeGreaterThan(800)
    await redis.stop()
    await sendSix(shops, server)
    expect(server.requests).toHaveLength(12)
  })
})

describe('private addresses', () => {
  it('opens no connection to one that is not listed, by number, name or redirect', async () => {
    const hidden = await serve(ok)
    let connections = 0
    hidden.server.on('connection', () => connections++)
    const listed = await serve(redirect(302, hidden.url))
    const shop = await shopAllowing(listed)
    const hosts = ['127.0.0.1', 'localhost', '2130706433', '0x7f.1', '[::ffff:127.0.0.1]']
    for (const url of [...hosts.map((host) => `http://${host}:${hidden.port}`), listed.url]) {
      await expect(send(shop, url)).rejects.toThrow('OUTBOUND_ALLOW does not list')
    }
    await expect(send(shop, listed.url, { trusted: true })).rejects.toThrow('OUTBOUND_ALLOW does not list')
    expect(connections).toBe(0)
  })

  it("does not lend a user's address the connection of the operator's", async () => {
    const [server, shop] = [await serve(ok), await shopAllowing()]
    expect((await send(shop, server.url, { trusted: true })).status).toBe(200)
    await expect(send(shop, server.url)).rejects.toThrow('private address')
  })

  it('reaches one that is listed by name, and keeps a key from another origin', async () => {
    const target = await serve(ok)
    const start = await serve(redirect(301, `http://localhost:${target.port}/`))
    const shop = await shopAllowing(start, { host: `LocalHost:${target.port}` })
    const reply = await send(shop, start.url, { headers: { authorization: 'key' } })
    expect(reply).toMatchObject({ status: 200, moved: true })
    expect(start.requests[0].headers.authorization).toBe('key')
    expect(target.requests[0].headers.authorization).toBeUndefined()
  })

  it('tells public addresses from the rest', () => {
    const closed = `0.0.0.0 10.1.2.3 100.64.0.1 127.9.9.9 169.254.1.1 172.31.0.1 192.168.0.1 198.18.0.1 224.0.0.1
      255.255.255.255 :: ::1 ::a00:1 fc00::1 fe80::1 fec0::1 ff02::1 64:ff9b::a00:1 2002:a00:1::1 2001:db8::1`
    expect(closed.split(/\s+/).filter(isPublic)).toEqual([])
    expect(['172.32.0.1', '100.128.0.1', '2a00::1'].map(isPublic)).toEqual([true, true, true])
    const sameWhenMapped = fc.property(fc.ipV4(), (ip) => isPublic(`::ffff:${ip}`) === isPublic(ip))
    fc.assert(sameWhenMapped, { seed: 1 })
  })
})
