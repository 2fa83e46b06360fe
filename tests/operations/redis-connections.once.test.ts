import { rmSync } from 'node:fs'
import getPort from 'get-port'
import { pino } from 'pino'
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest'
import { Redis } from '../../src/platform/redis.ts'
import { isInstalled, scratchFolder, startProcess } from '../support/servers.ts'
import { emptyShop, shelfgate } from '../support/shop.ts'
import { ENCODED_PASSWORD, makeCertificates, PASSWORD } from './certificates.ts'

describe.runIf(isInstalled('redis-server') && isInstalled('openssl'))(
  'a Redis with a password and TLS',
  () => {
    let folder, server, port

    beforeAll(async () => {
      folder = scratchFolder()
      makeCertificates(folder)
      port = await getPort({ host: '127.0.0.1' })
      const flags = `--bind 127.0.0.1 --port 0 --tls-port ${port} --tls-auth-clients no --tls-cert-file server.pem --tls-key-file server.key`
      const command = ['redis-server', ...flags.split(' '), '--save', '', '--requirepass', PASSWORD]
      server = await startProcess(command, /Ready to accept/, { cwd: folder })
    })
    afterAll(async () => {
      await server?.stop()
      rmSync(folder, { recursive: true, force: true })
    })

    const fill = (url) => url.replace('PASSWORD', ENCODED_PASSWORD).replace('PORT', port).replace('~', folder)
    async function connect(url) {
      const lines = []
      const log = pino({ level: 'debug' }, { write: (line) => lines.push(line) })
      const redis = await Redis.connect(fill(url), 'shop', log)
      onTestFinished(() => redis.close())
      return { redis, log: () => lines.join('') }
    }
    const patiently = { timeout: 20_000 }

    it.each([
      'rediss://:PASSWORD@127.0.0.1:PORT?ssl-ca=~/ca.pem',
      'rediss://default:PASSWORD@127.0.0.1:PORT/2?ssl_cert_reqs=required&ssl_ca_certs=~/ca.pem&family=0',
      'redis://:PASSWORD@127.0.0.1:PORT?ssl=true&ssl_cert_reqs=none',
    ])('carries messages at %s', async (url) => {
      const { redis } = await connect(url)
      let heard
      redis.subscribe('news', (message) => (heard = message))
      await expect.poll(() => (redis.publish('news', 'hello'), heard), patiently).toBe('hello')
    })

    it.each([
      ['rediss://:hunter2@127.0.0.1:PORT?ssl-ca=~/ca.pem', 'WRONGPASS'],
      ['rediss://127.0.0.1:PORT?ssl-ca=~/ca.pem', 'NOAUTH'],
      ['rediss://:hunter2@127.0.0.1:PORT', 'certificate'],
      ['rediss://:hunter2@localhost:PORT?ssl-ca=~/ca.pem', 'does not match'],
    ])('logs why %s fails, without the password', async (url, cause) => {
      const { redis, log } = await connect(url)
      await expect.poll(log, patiently).toMatch(new RegExp(`"level":40.*"REDIS_URL: .*${cause}`))
      expect(await redis.attempt((client) => client.ping())).toBeUndefined()
      expect(log()).not.toContain('hunter2')
    })

    it('stops the start for a parameter that it does not know', async () => {
      const env = await emptyShop({ REDIS_URL: fill('redis://127.0.0.1:PORT?secure=true') })
      expect(await shelfgate(['migrate'], env)).toMatchObject({
        status: 1,
        stderr: 'shelfgate: REDIS_URL: the parameter secure is not understood\n',
      })
    })
  },
)
