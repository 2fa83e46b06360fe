import { Redis } from 'ioredis'
import { describe, expect, it, onTestFinished } from 'vitest'
import { MAX_SHARED } from '../../src/graphql/persisted/registered-queries.ts'
import { isInstalled } from '../support/servers.ts'
import { startInstance, startShop, throwawayRedis } from '../support/shop.ts'
import { byHash, call, get, post, queryString, RESPONSE_JSON, sha256 } from './wire.ts'

const query = '{ brands { nodes { name } } }'
const data = { brands: { nodes: [] } }
const NOT_FOUND = 'PERSISTED_QUERY_NOT_FOUND'

it.each([post, get])('registers a text and then runs it by its hash ($name)', async (send) => {
  const shop = await startShop()
  const miss = await send(shop, byHash(query), { accept: RESPONSE_JSON })
  expect(miss).toMatchObject({ status: 200, headers: { 'cache-control': 'private, no-store' } })
  expect(miss.errors).toEqual([{ message: 'PersistedQueryNotFound', extensions: { code: NOT_FOUND } }])
  expect((await send(shop, { query, ...byHash(query) })).data).toEqual(data)
  expect((await send(shop, byHash(query), { accept: RESPONSE_JSON })).data).toEqual(data)
})

it('registers nothing under a wrong hash or version, and no invalid text', async () => {
  const shop = await startShop()
  const wrong = await post(shop, { query: '{ __typename }', ...byHash(query) })
  expect(wrong).toMatchObject({ status: 400, errors: [{ message: 'provided sha does not match query' }] })
  const extensions = { persistedQuery: { version: 2, sha256Hash: sha256(query) } }
  expect((await post(shop, { query, extensions })).status).toBe(400)
  await post(shop, { query: '{ nothing }', ...byHash('{ nothing }') })

  for (const text of [query, '{ nothing }']) expect((await post(shop, byHash(text))).code).toBe(NOT_FOUND)
})

it('forgets old texts in a flood, and takes the same registration again', async () => {
  const shop = await startShop()
  await get(shop, { query, ...byHash(query) })
  for (let index = 0; index < 80; index++) {
    const query = `{ __typename } # ${index}`.padEnd(60_000)
    await post(shop, { query, ...byHash(query) })
  }
  expect((await post(shop, byHash(query))).code).toBe(NOT_FOUND)
  await get(shop, { query, ...byHash(query) })
  expect((await post(shop, byHash(query))).data).toEqual(data)
})

describe.runIf(isInstalled('redis-server'))('with Redis', () => {
  async function startWithRedis() {
    const server = await throwawayRedis()
    const redis = new Redis(server.url).on('error', () => {})
    onTestFinished(() => redis.disconnect())
    return { server, redis, shop: await startShop({ REDIS_URL: server.url }) }
  }

  it('shares a registration between instances, and believes no text that is not its hash', async () => {
    const { shop, redis } = await startWithRedis()
    await post(shop, { query, ...byHash(query) })
    expect((await get(await startInstance(shop.env), byHash(query))).data).toEqual(data)

    await redis.set((await redis.keys(`*${sha256(query)}`))[0], '{ __typename }')
    expect((await get(await startInstance(shop.env), byHash(query))).code).toBe(NOT_FOUND)
  })

  it('keeps a bounded number there', async () => {
    const { shop, redis } = await startWithRedis()
    const keyOf = (name) => shop.inner.redis.key(name)
    const full = redis.pipeline()
    for (let age = 0; age < MAX_SHARED; age++) {
      full.set(keyOf(`apq:${age}`), query).zadd(keyOf('apq'), -age, keyOf(`apq:${age}`))
    }
    await full.exec()

    const oldestRemains = async () => {
      await post(shop, { query, ...byHash(query) })
      return redis.exists(keyOf(`apq:${MAX_SHARED - 1}`))
    }
    await expect.poll(oldestRemains, { timeout: 20_000 }).toBe(0)
    expect(await redis.exists(keyOf(`apq:${sha256(query)}`))).toBe(1)
    expect((await redis.keys('*:apq:*')).length).toBe(MAX_SHARED)
  })

  it('goes on when Redis is dead', async () => {
    const { shop, server } = await startWithRedis()
    await server.stop()
    expect((await post(shop, byHash(query))).code).toBe(NOT_FOUND)
    await post(shop, { query, ...byHash(query) })
    expect((await post(shop, byHash(query))).data).toEqual(data)
  })
})

it("takes the GETs of Apollo's phone clients", async () => {
  const { url } = await startShop()
  const send = (parameters, headers) => call(`${url}?${queryString(parameters)}`, { headers })
  const ios = { 'X-APOLLO-OPERATION-NAME': 'Brands', 'X-APOLLO-OPERATION-TYPE': 'query' }
  expect((await send({ query, ...byHash(query) }, ios)).data).toEqual(data)

  const accept = `multipart/mixed;deferSpec=20220824, ${RESPONSE_JSON}, application/json`
  const extensions = { ...byHash(query).extensions, clientLibrary: { name: 'apollo-kotlin' } }
  expect((await send({ extensions }, { accept, 'Apollo-Require-Preflight': 'true' })).data).toEqual(data)
})
