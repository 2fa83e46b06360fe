import { describe, expect, it } from 'vitest'
import { addProducts } from '../../src/features/catalog/add-products.ts'
import { globalId } from '../../src/graphql/relay/global-id.ts'
import { startInstance, startShop } from '../support/shop.ts'

const STATE = 'product { likeCount viewerHasLiked updatedAt }'

describe('likes', () => {
  it('count once for each member, and do not edit the product', async () => {
    const shop = await startShop()
    const input = { productId: (await shop.addProduct()).id }
    const { product } = await shop.member('ann').mutate('unlikeProduct', input, STATE)
    const after = async (name, mutation) => (await shop.member(name).mutate(mutation, input, STATE)).product
    expect(product).toMatchObject({ likeCount: 0, viewerHasLiked: false })
    expect(await after('ann', 'likeProduct')).toEqual({ ...product, likeCount: 1, viewerHasLiked: true })
    expect(await after('ann', 'likeProduct')).toEqual({ ...product, likeCount: 1, viewerHasLiked: true })
    expect(await after('Ann', 'likeProduct')).toEqual({ ...product, likeCount: 2, viewerHasLiked: true })
    expect(await after('ann', 'unlikeProduct')).toEqual({ ...product, likeCount: 1, viewerHasLiked: false })
  })

  it('stay exact under simultaneous likes and unlikes on two instances', async () => {
    const one = await startShop()
    const two = await startInstance(one.env)
    const products = [await one.addProduct(), await one.addProduct()]
    await Promise.all(
      Array.from({ length: 300 }, (_, n) =>
        (n % 2 ? one : two)
          .member(`m${n % 23}`)
          .mutate(n % 3 ? 'likeProduct' : 'unlikeProduct', { productId: products[n % 5 ? 0 : 1].id }),
      ),
    )
    const stored = await one.inner.db.product.findMany()
    expect(stored[0].likeCount).toBeGreaterThan(0)
    for (const { id, likeCount } of stored)
      expect(likeCount).toBe(await one.inner.db.like.count({ where: { productId: id } }))
  })

  it('lists and marks them for a member with very many', async () => {
    let now = 0
    const shop = await startShop({}, { now: () => ++now })
    const drafts = Array.from({ length: 600 }, (_, n) => ({ sku: `s${1000 + n}`, name: 'Mug', stock: 0 }))
    const ids = (await shop.inner.write((tx) => addProducts(tx, drafts))).map((id) => globalId('Product', id))
    const ann = shop.member('ann')
    await Promise.all(ids.slice(1, -1).map((productId) => ann.mutate('likeProduct', { productId })))
    await ann.mutate('likeProduct', { productId: ids[0] })

    const { likedProducts } = await ann.get(
      '{ viewer { likedProducts(first: 1) { totalCount nodes { id } } } }',
    )
    expect(likedProducts).toEqual({ totalCount: 599, nodes: [{ id: ids[0] }] })
    const { nodes } = await ann.get('{ products(first: 2) { nodes { viewerHasLiked } } }')
    expect(nodes).toEqual([{ viewerHasLiked: false }, { viewerHasLiked: true }])
  })
})
