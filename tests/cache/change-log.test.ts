import { setTimeout } from 'node:timers/promises'
import { describe, expect, it } from 'vitest'
import { onMysql, startInstance, startShop } from '../support/shop.ts'

const NAME = 'query ($id: ID!) { product(id: $id) { name } }'
const nameOn = async (shop, { id }) => (await shop.stranger.get(NAME, { id })).name
const isLogInsert = ({ sql }) => /^INSERT INTO \S*changes/.test(sql)

/** Stands between an instance and the replies to the statements that `matches`. */
function tap(matches) {
  const tap = {
    onReply: undefined,
    async observeStatement(statement, run) {
      const reply = await run()
      if (matches(statement)) await tap.onReply?.()
      return reply
    },
    /** Resolves, once a reply is held, to the function that lets it go. */
    holdNext: () =>
      new Promise((isHeld) => {
        tap.onReply = () => {
          tap.onReply = undefined
          return new Promise((release) => isHeld(release))
        }
      }),
  }
  return tap
}

describe('the change log', () => {
  it('does not let a slow fill hide a write', async () => {
    const writer = await startShop()
    const product = await writer.addProduct({ name: 'Old' })
    const fills = tap(({ sql }) => sql.includes('FROM products'))
    const shop = await startInstance(writer.env, fills)
    const held = fills.holdNext()
    const early = nameOn(shop, product)
    const release = await held
    await writer.staff.mutate('updateProduct', { id: product.id, name: 'New' })
    await expect.poll(() => shop.inner.changes.latest).toBe(writer.inner.changes.latest)

    const late = nameOn(shop, product)
    await setTimeout(50)
    release()
    expect([await early, await late, await nameOn(shop, product)]).toEqual(['Old', 'New', 'New'])
  })

  it.runIf(onMysql())('comes back for a transaction that commits after a later one', async () => {
    const log = tap(isLogInsert)
    const writer = await startShop({}, log)
    const [slow, quick] = [await writer.addProduct({ name: 'Old' }), await writer.addProduct()]
    const reader = await startInstance(writer.env)

    const held = log.holdNext()
    const slowWrite = writer.staff.mutate('updateProduct', { id: slow.id, name: 'New' })
    const release = await held
    await reader.staff.mutate('adjustStock', { productId: quick.id, delta: 1 })
    // Longer than a follower waits before it tries to close a gap.
    await setTimeout(1200)
    expect(await nameOn(reader, slow)).toBe('Old')
    release()
    expect((await slowWrite).userErrors).toEqual([])
    await setTimeout(1000)
    expect(await nameOn(reader, slow)).toBe('New')
  })

  it.runIf(onMysql())('closes the gap that a rollback leaves', async () => {
    const log = tap(isLogInsert)
    const shop = await startShop({ LOG_LEVEL: 'silent' }, log)
    log.onReply = () => Promise.reject(new Error('The connection broke.'))
    await expect(shop.addBrand()).rejects.toThrow('Internal server error')
    log.onReply = undefined
    await shop.addBrand()
    const { changes } = shop.inner
    expect(changes.position).toBeLessThan(changes.latest)
    await expect.poll(() => changes.latest - changes.position, { timeout: 10_000 }).toBe(0)
  })

  it.runIf(onMysql())('is still followed while slow reads hold every connection', async () => {
    const { env } = await startShop()
    const { inner } = await startInstance({ ...env, DATABASE_URL: `${env.DATABASE_URL}?connection_limit=2` })
    const slow = Promise.all([1, 2].map(() => inner.db.$queryRaw`SELECT SLEEP(3)`))
    await setTimeout(1000)
    await expect.poll(() => inner.changes.isHeard, { timeout: 1500 }).toBe(true)
    await slow
  })

  it('is not trusted by an instance that has lost it, nor after it was pruned meanwhile', async () => {
    const writer = await startShop()
    const [first, second] = [
      await writer.addProduct({ name: 'Old' }),
      await writer.addProduct({ name: 'Old' }),
    ]
    const polls = tap(({ sql }) => sql.includes('FROM changes'))
    const reader = await startInstance(writer.env, polls)
    expect([await nameOn(reader, first), await nameOn(reader, second)]).toEqual(['Old', 'Old'])

    const release = await polls.holdNext()
    for (const { id } of [first, second]) await writer.staff.mutate('updateProduct', { id, name: 'New' })
    await setTimeout(1000)
    expect(await nameOn(reader, first)).toBe('New')

    const { db } = writer.inner
    await db.change.createMany({ data: Array.from({ length: 7000 }, () => ({ tags: '[]' })) })
    await expect.poll(() => db.change.count(), { timeout: 10_000 }).toBeLessThanOrEqual(5100)
    release()
    await expect.poll(() => reader.inner.changes.isHeard, { timeout: 10_000 }).toBe(true)
    expect(await nameOn(reader, second)).toBe('New')
  })
})
