import { writeFileSync } from 'node:fs'
import getPort from 'get-port'
import { describe, expect, it } from 'vitest'
import { emptyShop, shelfgate, startShop } from './support/shop.ts'

describe('settings', () => {
  it('stop the start with one line that names each bad one, but not its value', async () => {
    const bad = {
      PORT: 'eighty',
      DATABASE_URL: 'postgres://ann:hunter2@host/shop',
      JWT_SECRET: 'hunter2',
      CURRENCY: 'DOLLAR',
      TIME_ZONE: 'Mars/Olympus',
      KAKAO_API_KEY: 'hunter2\n',
      OUTBOUND_ALLOW: 'http://blog.internal:8080',
    }
    const { status, stdout, stderr } = await shelfgate(['serve'], await emptyShop(bad))
    expect([status, stdout, stderr.split('\n').length]).toEqual([1, '', 2])
    for (const name of Object.keys(bad)) expect(stderr).toContain(`${name}: must be`)
    expect(stderr).not.toContain('hunter2')
  })

  it('are read from .env too, and those of a provider come all or none', async () => {
    const env = await emptyShop()
    writeFileSync(`${env.DATA_DIR}/.env`, 'JWT_ISSUER=issuer\n')
    expect((await shelfgate(['migrate'], env)).stderr).toMatch(
      /^shelfgate: JWKS_URL and JWT_AUDIENCE: missing/,
    )
  })

  it('name a port that is taken', async () => {
    const shop = await startShop()
    const { status, stderr } = await shelfgate(['serve'], { ...shop.env, PORT: new URL(shop.url).port })
    expect([status, stderr]).toEqual([1, expect.stringMatching(/^shelfgate: .*already in use.*\n$/)])
  })

  it('name a database that does not answer', async () => {
    const DATABASE_URL = `mysql://ann:hunter2@127.0.0.1:${await getPort({ host: '127.0.0.1' })}/shop`
    const { status, stderr } = await shelfgate(['migrate'], await emptyShop({ DATABASE_URL }))
    expect([status, stderr]).toEqual([
      1,
      expect.stringMatching(/^shelfgate: DATABASE_URL: .*ECONNREFUSED.*\n$/),
    ])
  })
})
