import { copyFileSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs'
import { describe, expect, it } from 'vitest'
import { emptyShop, shelfgate, startInstance, startShop } from '../support/shop.ts'

describe('shelfgate backup', () => {
  it('copies a shop that is being written to, with all that was acknowledged before', async () => {
    const shop = await startShop()
    const product = await shop.addProduct({ name: '푸른 나무 🌳' })
    let likes = 0
    const like = () => shop.member(`member-${likes}`).mutate('likeProduct', { productId: product.id })
    for (; likes < 5; likes++) await like()

    let result
    void shelfgate(['backup', "it's a copy.db"], shop.env).then((done) => (result = done))
    for (; !result; likes++) expect((await like()).userErrors).toEqual([])
    expect(result).toMatchObject({ status: 0, stderr: '' })
    const file = `${shop.env.DATA_DIR}/it's a copy.db`
    expect(statSync(file).mode & 0o777).toBe(0o600)
    expect(readdirSync(shop.env.DATA_DIR).filter((name) => name.includes('partial'))).toEqual([])

    const env = await emptyShop()
    copyFileSync(file, `${env.DATA_DIR}/shop.db`)
    const restored = await startInstance(env)
    const copy = await restored.stranger.get(
      'query ($id: ID!) { product(id: $id) { name likeCount } }',
      product,
    )
    expect(copy).toEqual({ name: '푸른 나무 🌳', likeCount: await restored.inner.db.like.count() })
    expect(copy.likeCount).toBeGreaterThanOrEqual(5)
  })

  it('replaces no file, and names what is missing', async () => {
    const env = await emptyShop()
    const failure = async (file, settings = {}) => {
      const { status, stderr } = await shelfgate(['backup', file], { ...env, ...settings })
      expect(status).toBe(1)
      return stderr
    }
    expect(await failure('copy.db')).toMatch(/^shelfgate: DATA_DIR: holds no shop/)
    expect(await failure('copy.db', { DATABASE_URL: 'mysql://127.0.0.1/shop' })).toContain('mysqldump')
    expect(await failure('nowhere/copy.db')).toMatch(/nowhere does not exist/)
    expect(readdirSync(env.DATA_DIR)).toEqual([])

    writeFileSync(`${env.DATA_DIR}/shop.db`, 'This is not a database, however long it may be.')
    expect(await failure('copy.db')).toContain('not a database')
    expect(await failure('shop.db')).toContain('exists already')
    expect(readdirSync(env.DATA_DIR)).toEqual(['shop.db'])
    expect(readFileSync(`${env.DATA_DIR}/shop.db`, 'utf8')).toContain('This is not')
  })
})
