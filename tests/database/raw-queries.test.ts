import { describe, expect, it } from 'vitest'
import { RawQueries } from '../../src/platform/database/raw-queries.ts'
import { startShop } from '../support/shop.ts'

describe('a transaction with raw SQL only', () => {
  it("reads what Prisma's client reads", async () => {
    const shop = await startShop()
    const name = `머그 '"\\ ? 😀`
    await shop.addProduct({ name, price: '92233720368547758.07' })
    const read = ({ db }) => db.$queryRaw`
      SELECT id, name, description, price, stock, created_at, (SELECT COUNT(*) FROM products) AS count
      FROM products WHERE name = ${name} AND price = ${2n ** 63n - 1n} AND stock > ${9}`
    const rows = await shop.inner.write(read, { rawOnly: true })
    expect(rows).toHaveLength(1)
    expect(rows).toEqual(await shop.inner.write(read))
  })

  it('leaves nothing when it fails, and frees its connection', async () => {
    const shop = await startShop()
    await shop.addProduct()
    async function fail({ db }) {
      expect(db).toBeInstanceOf(RawQueries)
      await db.$executeRaw`UPDATE products SET stock = 0`
      await Promise.all([db.$executeRaw`INSERT INTO nowhere VALUES (1)`, db.$queryRaw`SELECT 1`])
    }
    for (let n = 0; n < 20; n++)
      await expect(shop.inner.write(fail, { rawOnly: true })).rejects.toThrow(/nowhere/)
    expect((await shop.inner.db.product.findFirst()).stock).toBe(10)
  })
})
