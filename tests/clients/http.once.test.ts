import { once } from 'node:events'
import { Agent, request } from 'node:http'
import { connect } from 'node:net'
import { text } from 'node:stream/consumers'
import { auditServer } from 'graphql-http'
import { describe, expect, it } from 'vitest'
import { startShop } from '../support/shop.ts'
import { call, get, post, queryString, RESPONSE_JSON } from './wire.ts'

const query = '{ brands { nodes { name } } }'

describe('the graphql-http audit', () => {
  it('fails only the three optional checks that send a GET which any site could forge', async () => {
    const { url } = await startShop()
    const results = await auditServer({ url })
    const failed = results.filter(({ status }) => status !== 'ok')
    expect(results).toHaveLength(61)
    expect(failed.map(({ id, name }) => `${id} ${name.split(' ')[0]}`)).toEqual([
      '5A70 MAY',
      'D6D5 MAY',
      '6A70 MAY',
    ])
  })

  it('passes whole once those GETs carry a header', async () => {
    const { url } = await startShop()
    const fetchFn = (url, init = {}) =>
      fetch(url, { ...init, headers: { ...init.headers, 'apollo-require-preflight': 'true' } })
    expect((await auditServer({ url, fetchFn })).filter(({ status }) => status !== 'ok')).toEqual([])
  })
})

describe('a request', () => {
  it('gets the type that it accepts, also from the cache', async () => {
    const shop = await startShop()
    const kotlin = `multipart/mixed;deferSpec=20220824, ${RESPONSE_JSON}, application/json`
    const types = [
      ['*/*', 'application/json'],
      [kotlin, RESPONSE_JSON],
      [`${RESPONSE_JSON};q=0.5, application/json`, 'application/json'],
      [`${RESPONSE_JSON}; charset=utf-8`, RESPONSE_JSON],
    ]
    for (const [accept, type] of [...types, ...types]) {
      expect((await post(shop, { query }, { accept })).headers['content-type']).toBe(`${type}; charset=utf-8`)
    }
    expect((await post(shop, { query }, { accept: 'application/xml' })).status).toBe(406)
  })

  it('is refused by the same guards when its answer is cached', async () => {
    const shop = await startShop()
    const url = `${shop.url}?${queryString({ query })}`
    const body = JSON.stringify({ query })
    // The answer to a POST is cached from its second sighting.
    await Promise.all([get(shop, { query }), post(shop, body), post(shop, body)])

    expect(await call(url)).toMatchObject({ status: 400, code: 'BAD_REQUEST' })
    expect((await call(url, { headers: { 'content-type': 'Text/Plain; a=application/json' } })).status).toBe(
      400,
    )
    expect((await post(shop, body, { 'content-type': 'text/plain' })).status).toBe(415)
    expect((await post(shop, body, { 'content-type': 'application/json; charset=latin1' })).status).toBe(415)
    expect((await post(shop, queryString({ query }))).status).toBe(400)
    expect((await post(shop, body, { authorization: 'Bearer junk' })).status).toBe(401)
    expect(await call(url, { method: 'PUT', body })).toMatchObject({
      status: 405,
      headers: { allow: 'GET, POST, OPTIONS' },
    })
  })

  it('may give an empty operation name for none', async () => {
    expect((await post(await startShop(), { query, operationName: '' })).errors).toBeUndefined()
  })

  it('cannot mutate by GET', async () => {
    const shop = await startShop()
    const mutation = 'mutation { createBrand(input: { name: "Forged" }) { brand { id } } }'
    const reply = await get(shop, { query: mutation }, { authorization: `Bearer ${shop.staff.token}` })
    expect(reply).toMatchObject({ status: 405, headers: { allow: 'POST' } })
    expect(await shop.stranger.get(query)).toEqual({ nodes: [] })
  })

  it('stores no text that came in another encoding', async () => {
    const shop = await startShop()
    const mutation = 'mutation { createBrand(input: { name: "Café" }) { brand { id } } }'
    const body = Buffer.from(JSON.stringify({ query: mutation }), 'latin1')
    const headers = { 'content-type': 'application/json', authorization: `Bearer ${shop.staff.token}` }
    expect((await call(shop.url, { method: 'POST', body, headers })).status).toBe(400)
    expect(await shop.stranger.get(query)).toEqual({ nodes: [] })
  })

  it('hears why a body is too large, with or without a stated length', async () => {
    const shop = await startShop()
    const large = { query, variables: { padding: 'x'.repeat(10 * 2 ** 20) } }
    for (const headers of [{}, { 'transfer-encoding': 'chunked' }]) {
      const { status, errors } = await post(shop, large, headers)
      expect([status, errors[0].message]).toEqual([413, 'The body is larger than 1048576 bytes.'])
    }
  })
})

describe('CORS', () => {
  const origin = 'https://shop.example'

  it('lets any origin call without credentials, and read errors too', async () => {
    const shop = await startShop()
    const asked = { origin, 'access-control-request-headers': 'authorization,content-type' }
    const preflight = await call(shop.url, { method: 'OPTIONS', headers: asked })
    expect(preflight.status).toBe(204)
    expect(preflight.headers['access-control-allow-headers']).toBe('authorization,content-type')
    for (const { headers } of [
      preflight,
      await post(shop, { query }, { origin }),
      await post(shop, '{', { origin }),
    ]) {
      expect(headers['access-control-allow-origin']).toBe('*')
      expect(headers['access-control-allow-credentials']).toBeUndefined()
    }
  })

  it('lets no other origin read the metrics', async () => {
    const { headers } = await call(new URL('/metrics', (await startShop()).url), { headers: { origin } })
    expect(headers['access-control-allow-origin']).toBeUndefined()
  })

  it('answers each origin for itself under CORS_ORIGINS', async () => {
    const shop = await startShop({ CORS_ORIGINS: 'https://Shop.example/, capacitor://localhost' })
    const allowed = async (origin) => {
      const { headers } = await get(shop, { query }, { origin })
      expect(headers.vary).toContain('Origin')
      return headers['access-control-allow-origin']
    }
    expect(await allowed(origin)).toBe(origin)
    expect(await allowed('capacitor://localhost')).toBe('capacitor://localhost')
    expect(await allowed('https://shop.example.other.example')).toBeUndefined()
    expect(await allowed('null')).toBeUndefined()
  })

  it('names the setting when it holds no origin', async () => {
    await expect(startShop({ CORS_ORIGINS: 'shop.example' })).rejects.toThrow(/^CORS_ORIGINS: /)
  })
})

describe('closing', () => {
  it('finishes an open request, and waits for no idle connection', async () => {
    const shop = await startShop()
    const { hostname, port } = new URL(shop.url)
    const agent = new Agent({ keepAlive: true })
    const silent = connect(Number(port), hostname).resume()
    const [[kept]] = await Promise.all([once(agent, 'free'), call(new URL('/healthz', shop.url), { agent })])
    const idleEnded = [silent, kept].map((socket) => once(socket, 'close'))
    const headers = { 'content-type': 'application/json', expect: '100-continue' }
    const open = request(shop.url, { method: 'POST', headers })
    await once(open, 'continue')

    const closed = shop.inner.close()
    // The request is still open, so these two end because they are idle.
    await Promise.all(idleEnded)
    await expect(call(shop.url, { agent: false })).rejects.toThrow(/ECONNREFUSED/)
    const [response] = await once(open.end(JSON.stringify({ query })), 'response')
    expect(response.headers.connection).toBe('close')
    expect(JSON.parse(await text(response))).toEqual({ data: { brands: { nodes: [] } } })
    await closed
  })
})
