import { describe, expect, it } from 'vitest'
import { emptyShop, startInstance, startShop } from '../support/shop.ts'
import { bearer, byHash, get, post, sha256, withManifests } from './wire.ts'

const body = 'query Brands { brands { nodes { ...Name } } } fragment Name on Brand { name }'
const data = { brands: { nodes: [] } }
const apolloManifest = (...operations) => ({
  format: 'apollo-persisted-query-manifest',
  version: 1,
  operations,
})
const newApp = apolloManifest({ id: sha256(body), name: 'Brands', type: 'query', body })
const oldApp = {
  count: '{ products { totalCount } }',
  create: 'mutation { createBrand(input: { name: "Oak" }) { brand { name } } }',
}

const start = async (settings, ...manifests) =>
  startInstance(withManifests(await emptyShop(settings), ...manifests))

it.each(['false', 'true'])(
  'runs the documents of every file by id (only: %s)',
  async (PERSISTED_QUERIES_ONLY) => {
    const shop = await start({ PERSISTED_QUERIES_ONLY }, newApp, `\ufeff${JSON.stringify(oldApp)}`)
    for (const send of [post, get]) {
      expect((await send(shop, byHash(body))).data).toEqual(data)
      expect((await send(shop, { documentId: `sha256:${sha256(body)}` })).data).toEqual(data)
      expect((await send(shop, { doc_id: 'count' })).data).toEqual({ products: { totalCount: 0 } })
      const unknown = await send(shop, { documentId: 'constructor' })
      expect([unknown.status, unknown.errors.length, unknown.code]).toEqual([
        404,
        1,
        'PERSISTED_QUERY_NOT_IN_LIST',
      ])
    }
    expect((await get(shop, { doc_id: 'create' }, bearer(shop.staff))).status).toBe(405)
    expect((await post(shop, { doc_id: 'create' })).code).toBe('UNAUTHENTICATED')
    expect((await post(shop, { doc_id: 'create' }, bearer(shop.staff))).data.createBrand.brand.name).toBe(
      'Oak',
    )
  },
)

describe('PERSISTED_QUERIES_ONLY', () => {
  const only = { PERSISTED_QUERIES_ONLY: 'true' }

  it('runs a listed text, however it is laid out', async () => {
    const shop = await start(only, newApp)
    const reordered = '# mine\nfragment Name on Brand{name}\nquery Brands{brands{nodes{...Name}}}'
    for (const query of [body, reordered]) expect((await post(shop, { query })).data).toEqual(data)
  })

  it('runs and registers nothing else, for staff neither', async () => {
    const shop = await start(only, newApp)
    const query = '{ __typename }'
    const refusals = [
      [{ query }, 403, 'QUERY_NOT_IN_SAFELIST'],
      [{ query: '{' }, 403, 'QUERY_NOT_IN_SAFELIST'],
      [{ query: '{a'.repeat(4000) + '}'.repeat(4000) }, 403, 'QUERY_NOT_IN_SAFELIST'],
      [{ query: `${body} query More ${query}`, operationName: 'More' }, 403, 'QUERY_NOT_IN_SAFELIST'],
      [{ query, ...byHash(query) }, 400, 'CANNOT_SEND_PQ_ID_AND_BODY'],
      [{ query, ...byHash(body) }, 400, 'CANNOT_SEND_PQ_ID_AND_BODY'],
      [{ query, doc_id: sha256(body) }, 400, 'CANNOT_SEND_PQ_ID_AND_BODY'],
      [byHash(query), 404, 'PERSISTED_QUERY_NOT_IN_LIST'],
    ]
    for (const [parameters, status, code] of refusals) {
      expect(await post(shop, parameters, bearer(shop.staff))).toMatchObject({ status, code })
    }
  })

  it('needs a list', async () => {
    await expect(startShop(only)).rejects.toThrow(/^PERSISTED_QUERIES: missing/)
  })
})

it.each([
  [
    apolloManifest({ id: 'a1', name: 'Old', body: '{ gone }' }),
    /Old with the id a1: Cannot query field "gone"/,
  ],
  [{ b2: 'query Cut { brands {' }, /Cut with the id b2: Syntax Error/],
  [{ c3: 'subscription { __typename }' }, /the document with the id c3: /],
  [
    { d4: `{ ${'products(first: 100) { nodes { brand { '.repeat(3)} id ${'} } }'.repeat(3)} }` },
    /id d4: it costs at least/,
  ],
  [{ count: '{ __typename }' }, /id count: an earlier document has the same id/],
  [{ ...newApp, version: 2 }, /is neither an Apollo manifest/],
  ['{ "cut": ', /JSON/],
])('stops the start at a broken manifest, by name: %j', async (manifest, cause) => {
  const { message } = await start({}, oldApp, manifest).catch((error) => error)
  expect(message).toMatch(/^PERSISTED_QUERIES: .*manifest-1\.json: /)
  expect(message).toMatch(cause)
})
