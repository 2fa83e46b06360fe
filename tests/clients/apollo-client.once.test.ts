import { readFileSync, writeFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { ApolloClient, HttpLink, InMemoryCache } from '@apollo/client'
import { PersistedQueryLink } from '@apollo/client/link/persisted-queries'
import { relayStylePagination } from '@apollo/client/utilities'
import { generatePersistedQueryIdsFromManifest } from '@apollo/persisted-query-lists'
import { expect, it } from 'vitest'
import { emptyShop, startInstance, startShop } from '../support/shop.ts'
import { LikeDocument, ShelfDocument } from './generated/operations.ts'
import { runTool } from './tools.ts'
import { bearer, sha256 } from './wire.ts'

/** Pages through three products and likes the last. Returns what went over the wire. */
async function browseAndLike(shop, linkOptions) {
  const sent = []
  const http = new HttpLink({
    uri: shop.url,
    headers: bearer(shop.member('ann')),
    fetch(url, init) {
      const hasText = init.body ? 'query' in JSON.parse(init.body) : new URL(url).searchParams.has('query')
      sent.push(`${init.method} ${hasText ? 'text' : 'hash'}`)
      return fetch(url, init)
    },
  })
  const client = new ApolloClient({
    link: new PersistedQueryLink({ useGETForHashedQueries: true, ...linkOptions }).concat(http),
    cache: new InMemoryCache({
      typePolicies: { Query: { fields: { products: relayStylePagination(['sort']) } } },
    }),
  })
  const shelf = () => client.readQuery({ query: ShelfDocument }).products

  await client.query({ query: ShelfDocument })
  const variables = { after: shelf().pageInfo.endCursor }
  await client.query({ query: ShelfDocument, variables, fetchPolicy: 'network-only' })
  await client.mutate({ mutation: LikeDocument, variables: { productId: shelf().edges[2].node.id } })

  expect(shelf().edges.map(({ node }) => `${node.name} ${node.likeCount}`)).toEqual([
    'Pen 0',
    'Mug 0',
    'Lamp 1',
  ])
  return sent
}

async function stocked(shop) {
  for (const [name, price] of Object.entries({ Mug: '2', Lamp: '3', Pen: '1' }))
    await shop.addProduct({ name, price })
  return shop
}

it('sends each text once through the persisted-query link', async () => {
  const sent = await browseAndLike(await stocked(await startShop()), { sha256 })
  expect(sent).toEqual(['GET hash', 'POST text', 'GET hash', 'POST hash', 'POST text'])
})

it("sends no text at all with a manifest from Apollo's generator", async () => {
  const { env } = await stocked(await startInstance(await emptyShop()))
  const [config, output] = ['config.json', 'manifest.json'].map((name) => join(env.DATA_DIR, name))
  writeFileSync(config, JSON.stringify({ documents: resolve('tests/clients/operations/*.graphql'), output }))
  await runTool('generate-persisted-query-manifest', ['--config', config])

  const shop = await startInstance({ ...env, PERSISTED_QUERIES: output, PERSISTED_QUERIES_ONLY: 'true' })
  const loadManifest = () => JSON.parse(readFileSync(output, 'utf8'))
  const sent = await browseAndLike(shop, generatePersistedQueryIdsFromManifest({ loadManifest }))
  expect(sent).toEqual(['GET hash', 'GET hash', 'POST hash'])
})
