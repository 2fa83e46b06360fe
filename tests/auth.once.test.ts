import { once } from 'node:events'
import { statSync } from 'node:fs'
import { createServer } from 'node:http'
import { setTimeout } from 'node:timers/promises'
import { exportJWK, generateKeyPair, SignJWT } from 'jose'
import { describe, expect, it, onTestFinished } from 'vitest'
import { Client } from './support/client.ts'
import { shelfgate, startShop, tokenOf } from './support/shop.ts'

const VIEWER = '{ viewer { id subject } }'
const STAFF_ONLY = 'mutation { createBrand(input: { name: "Tern" }) { userErrors { code } } }'
const codeOf = async (shop, token, query) =>
  (await new Client(shop.url, token).send(query)).errors?.[0].extensions.code

async function startProvider() {
  const { publicKey, privateKey } = await generateKeyPair('RS256')
  const keys = JSON.stringify({ keys: [await exportJWK(publicKey)] })
  const server = createServer((_, response) => response.end(keys)).listen(0, '127.0.0.1')
  await once(server, 'listening')
  onTestFinished(() => void server.close())
  return {
    server,
    settings: {
      JWKS_URL: `http://127.0.0.1:${server.address().port}/keys`,
      JWT_ISSUER: 'issuer',
      JWT_AUDIENCE: 'shop',
    },
    sign: (claims) =>
      new SignJWT({ sub: 'ann', iss: 'issuer', aud: 'shop', ...claims })
        .setProtectedHeader({ alg: 'RS256' })
        .sign(privateKey),
  }
}

describe('tokens', () => {
  it('tell strangers, members and staff apart', async () => {
    const shop = await startShop()
    expect(await shop.stranger.get(VIEWER)).toBeNull()
    expect(await shop.member('앤:1').get(VIEWER)).toMatchObject({ subject: '앤:1' })
    expect(await codeOf(shop, undefined, STAFF_ONLY)).toBe('UNAUTHENTICATED')
    expect(await codeOf(shop, tokenOf({ sub: 'ann', role: 'administrator' }), STAFF_ONLY)).toBe('FORBIDDEN')
    expect(await codeOf(shop, tokenOf({ sub: 'ann', role: ['editor', 'admin'] }), STAFF_ONLY)).toBeUndefined()
  })

  it('are refused when bad, also for an answer that is public and cached', async () => {
    const shop = await startShop()
    const query = '{ products { totalCount } }'
    for (let turn = 0; turn < 3; turn++) await shop.stranger.get(query)
    const unsigned = `${Buffer.from('{"alg":"none"}').toString('base64url')}.${tokenOf({ sub: 'ann' }).split('.')[1]}.`
    const claims = [{}, { sub: '' }, { sub: 7 }, { sub: 'x'.repeat(256) }, { sub: 'ann', exp: 1 }]
    for (const token of [
      'junk',
      unsigned,
      tokenOf({ sub: 'ann' }, 'another secret'),
      ...claims.map((each) => tokenOf(each)),
    ]) {
      expect(await codeOf(shop, token, query)).toBe('UNAUTHENTICATED')
    }
  })

  it('expire although they are remembered', async () => {
    const shop = await startShop()
    const exp = Math.ceil(Date.now() / 1000) + 2
    expect(await codeOf(shop, tokenOf({ sub: 'ann', exp }), VIEWER)).toBeUndefined()
    await setTimeout(exp * 1000 - Date.now() + 20)
    expect(await codeOf(shop, tokenOf({ sub: 'ann', exp }), VIEWER)).toBe('UNAUTHENTICATED')
  })

  it("come from a provider's keys, for the right issuer and audience", async () => {
    const { settings, sign } = await startProvider()
    const shop = await startShop({ ...settings, JWT_ROLE_CLAIM: 'realm_access.roles' })
    expect(await codeOf(shop, await sign({ realm_access: { roles: ['admin'] } }), STAFF_ONLY)).toBeUndefined()
    expect(await codeOf(shop, await sign({ role: 'admin' }), STAFF_ONLY)).toBe('FORBIDDEN')
    expect(await codeOf(shop, await sign({ aud: 'another shop' }), VIEWER)).toBe('UNAUTHENTICATED')
    expect(await codeOf(shop, await sign({ iss: 'someone' }), VIEWER)).toBe('UNAUTHENTICATED')
    expect(
      await codeOf(shop, (await shelfgate(['token', 'ops', '--admin'], shop.env)).stdout.trim(), STAFF_ONLY),
    ).toBeUndefined()
  })

  it('are not called bad while the provider is down', async () => {
    const { server, settings, sign } = await startProvider()
    const shop = await startShop({ ...settings, LOG_LEVEL: 'silent' })
    server.close()
    expect((await new Client(shop.url, await sign()).send(VIEWER)).status).toBe(503)
  })

  it('are signed by default with a secret that only its owner can read', async () => {
    const shop = await startShop({ JWT_SECRET: '' })
    const { stdout } = await shelfgate(['token', 'ann'], shop.env)
    expect(await new Client(shop.url, stdout.trim()).get(VIEWER)).toMatchObject({ subject: 'ann' })
    expect(statSync(`${shop.env.DATA_DIR}/jwt-secret`).mode & 0o777).toBe(0o600)
  })
})

describe('nodes', () => {
  it("answers in order, with null for what is gone, malformed or another member's", async () => {
    const shop = await startShop()
    const [brand, product, gone, book] = [
      await shop.addBrand(),
      await shop.addProduct(),
      await shop.addProduct(),
      await shop.addBook(),
    ]
    await shop.staff.mutate('deleteProduct', { id: gone.id })
    const members = [await shop.member('ann').get(VIEWER), await shop.member('bob').get(VIEWER)]
    const ids = [product, gone, brand, { id: 'junk' }, book, ...members].map(({ id }) => id)
    const { data, errors } = await shop
      .member('ann')
      .send('query ($ids: [ID!]!) { nodes(ids: $ids) { __typename } }', { ids })
    expect(data.nodes.map((node) => node?.__typename)).toEqual([
      'Product',
      undefined,
      'Brand',
      undefined,
      'Book',
      'Member',
      undefined,
    ])
    expect(errors).toMatchObject([{ path: ['nodes', 3], extensions: { code: 'BAD_USER_INPUT' } }])
  })
})
