import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { setLike } from '../../src/features/likes/set-like.ts'
import { importText } from '../files/support.ts'
import { DAY, jobsAtRest } from '../jobs/clock.ts'
import { inShort, productsNamed, shopAt } from './support.ts'

const TRENDING = `query ($days: Int! = 7, $brandId: ID, $first: Int! = 10) {
  trendingProducts(days: $days, brandId: $brandId, first: $first) { count product { name } }
}`
const trending = async (shop, variables?) => inShort(await shop.stranger.get(TRENDING, variables))
const like = (member, { id }) => member.mutate('likeProduct', { productId: id })
const unlike = (member, { id }) => member.mutate('unlikeProduct', { productId: id })

describe('trending products', () => {
  it("gain one for each standing like, by the shop's days", async () => {
    const shop = await shopAt('2027-03-01T23:59:59+09:00', { TIME_ZONE: 'Asia/Seoul' })
    const [mug, lamp] = await productsNamed(shop, 'mug', 'lamp', 'vase')
    const [ada, bo, cy] = shop.members(3)
    for (const move of [like, unlike, like, like]) await move(ada, mug)
    expect(await trending(shop, { days: 1 })).toEqual(['mug 1'])

    shop.clock.advance(1000)
    expect(await trending(shop, { days: 1 })).toEqual([])
    await Promise.all([like(bo, mug), like(ada, lamp), like(cy, lamp)])
    expect(await trending(shop, { days: 2 })).toEqual(['mug 2', 'lamp 2'])
    await unlike(ada, mug)
    expect(await trending(shop, { days: 1 })).toEqual(['lamp 2', 'mug 1'])
    expect(await trending(shop, { days: 2 })).toEqual(['lamp 2', 'mug 1'])

    shop.clock.advance(364 * DAY)
    await jobsAtRest(shop)
    expect(await trending(shop, { days: 365 })).toEqual(['lamp 2', 'mug 1'])
    expect(await trending(shop, { days: 364 })).toEqual([])
    await expect(trending(shop, { days: 366 })).rejects.toThrow('days must be from 1 to 365')
    shop.clock.advance(3 * DAY)
    await jobsAtRest(shop)
    expect(await shop.inner.db.likeGain.count()).toBe(0)
  })

  it('follow a product to another brand, and leave it out once deleted', async () => {
    const shop = await shopAt('2027-03-01T12:00:00Z')
    const { id: brandId } = await shop.addBrand()
    const [mug, lamp] = await productsNamed(shop, 'mug', 'lamp')
    await Promise.all([like(shop.member('ada'), mug), like(shop.member('ada'), lamp)])
    expect(await trending(shop, { brandId })).toEqual([])

    await shop.staff.mutate('updateProduct', { id: lamp.id, brandId })
    expect(await trending(shop, { brandId })).toEqual(['lamp 1'])
    expect(await trending(shop)).toEqual(['mug 1', 'lamp 1'])
    await shop.staff.mutate('deleteProduct', { id: lamp.id })
    expect([await trending(shop, { brandId }), await trending(shop)]).toEqual([[], ['mug 1']])
  })

  it('count for the brand that a product has, also after an import changes it', async () => {
    const shop = await shopAt('2027-03-01T12:00:00Z')
    const [tern, heron] = [await shop.addBrand('Tern'), await shop.addBrand('Heron')]
    const ofBrands = () => Promise.all([tern, heron].map(({ id }) => trending(shop, { brandId: id })))
    await like(shop.member('ada'), await shop.addProduct({ sku: 'mug', name: 'mug', brandId: tern.id }))
    expect(await ofBrands()).toEqual([['mug 1'], []])

    await importText(shop, 'sku,brand\nmug,Heron')
    await expect.poll(ofBrands).toEqual([[], ['mug 1']])
  })

  it("equal a recount, also where the best is no single day's leader", async () => {
    const shop = await shopAt('2027-03-01T12:00:00Z')
    const products = await productsNamed(shop, ...Array.from({ length: 70 }, (_, index) => `p${index}`))
    // The bound is reached often, so many products tie for each day's lead.
    const day = fc
      .integer({ min: 1, max: 3 })
      .chain((most) => fc.array(fc.nat(most), { minLength: 70, maxLength: 70 }))
    const history = [Array(70).fill(1), ...fc.sample(day, { seed: 6, numRuns: 8 })]

    for (const [today, likes] of history.entries()) {
      shop.clock.advance(DAY)
      const fans = likes.flatMap((count, index) =>
        Array.from({ length: count }, (_, fan) => ({
          memberId: `${today}-${fan}`,
          productId: index + 1,
          liked: true,
        })),
      )
      await Promise.all(fans.map((fan) => setLike(shop.inner, fan)))
      for (const days of [1, 3, 9]) {
        const window = history.slice(0, today + 1).slice(-days)
        const recount = products
          .map((product, index) => ({ product, count: window.reduce((sum, likes) => sum + likes[index], 0) }))
          .filter(({ count }) => count > 0)
          .sort((a, b) => b.count - a.count)
        for (const first of [1, 5]) {
          expect(await trending(shop, { days, first })).toEqual(inShort(recount.slice(0, first)))
        }
      }
    }
  })
})
