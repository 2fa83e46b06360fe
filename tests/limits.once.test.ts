import { getIntrospectionQuery } from 'graphql'
import { describe, expect, it } from 'vitest'
import { BRANDS_OF_PRODUCTS, pastTheLimit } from './support/past-the-limit.ts'
import { emptyShop, spawnInstance } from './support/shop.ts'

describe('with a 256 MB heap', () => {
  const smallGateway = async () =>
    spawnInstance(await emptyShop({ NODE_OPTIONS: '--max-old-space-size=256' }))

  it('each request past a limit is refused by name, and the gateway serves on', async () => {
    const shop = await smallGateway()
    for (const [limit, query, variables, message] of pastTheLimit) {
      const { data, errors } = await shop.stranger.send(query, variables)
      expect
        .soft({ data: data ?? undefined, message: errors?.[0].message.slice(0, 200) }, limit)
        .toEqual({ message: expect.stringMatching(message) })
    }
    expect(await shop.stranger.get(BRANDS_OF_PRODUCTS, { n: 10 })).toEqual({ nodes: [] })
  })

  it('introspection and a large ordinary page pass', async () => {
    const shop = await smallGateway()
    const everything = {
      descriptions: true,
      specifiedByUrl: true,
      directiveIsRepeatable: true,
      schemaDescription: true,
      inputValueDeprecation: true,
    }
    expect((await shop.stranger.get(getIntrospectionQuery(everything))).types.length).toBeGreaterThan(30)
    const card =
      'fragment Card on Product { __typename id sku name description imageUrl stock likeCount viewerHasLiked price { __typename amount currencyCode } }'
    const page = `{ products(first: 100) { totalCount edges { cursor node { ...Card
      book { title authors chapters { position title } category { name parent { name } } }
      brand { id name products(first: 20) { nodes { ...Card } } } } } pageInfo { hasNextPage endCursor } } } ${card}`
    expect((await shop.stranger.get(page)).totalCount).toBe(0)
  })

  it('a flood of distinct operations is served', async () => {
    const shop = await smallGateway()
    const padding = 'x'.repeat(400_000)
    // Together they are more than the heap could keep.
    for (let n = 0; n < 800; n++)
      expect(await shop.stranger.get(`{ a${n}: __typename } #${padding}`)).toBe('Query')
  })
})
