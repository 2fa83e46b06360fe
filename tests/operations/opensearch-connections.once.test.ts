import { once } from 'node:events'
import { readFileSync } from 'node:fs'
import { createServer } from 'node:https'
import { describe, expect, it, onTestFinished } from 'vitest'
import { isInstalled } from '../support/servers.ts'
import { emptyShop, spawnInstance } from '../support/shop.ts'
import { ENCODED_PASSWORD, makeCertificates, PASSWORD } from './certificates.ts'

/** A gateway, and a stand-in for OpenSearch's front door that notes who gets through it. */
async function knock(address) {
  const env = await emptyShop({ LOG_LEVEL: 'debug' })
  makeCertificates(env.DATA_DIR)
  const [key, cert] = ['key', 'pem'].map((type) => readFileSync(`${env.DATA_DIR}/server.${type}`))
  const door = { requests: 0, admitted: 0 }
  const server = createServer({ key, cert }, ({ headers }, response) => {
    const isAdmitted = headers.authorization === `Basic ${btoa(`admin:${PASSWORD}`)}`
    door.requests++
    if (isAdmitted) door.admitted++
    response.writeHead(isAdmitted ? 503 : 401).end()
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => server.close().closeAllConnections())
  const OPENSEARCH_URL = address.replace('PORT', server.address().port).replace('~', env.DATA_DIR)
  return { door, log: (await spawnInstance({ ...env, OPENSEARCH_URL })).server.output }
}

describe.runIf(isInstalled('openssl'))('an OpenSearch with a password and TLS', () => {
  const patiently = { timeout: 20_000 }

  it('gets the password as it was before encoding', async () => {
    const { door } = await knock(`https://admin:${ENCODED_PASSWORD}@127.0.0.1:PORT?ssl-ca=~/ca.pem`)
    await expect.poll(() => door.admitted, patiently).toBeGreaterThan(0)
  })

  it.each([
    ['https://admin:hunter2@127.0.0.1:PORT?ssl-ca=~/ca.pem', 'password was refused', true],
    ['https://admin:hunter2@127.0.0.1:PORT', 'certificate', false],
    ['https://admin:hunter2@localhost:PORT?ssl-ca=~/ca.pem', 'does not match', false],
  ])('logs why %s fails, without the password', async (address, cause, isAsked) => {
    const { door, log } = await knock(address)
    await expect.poll(log, patiently).toMatch(new RegExp(`OPENSEARCH_URL: .*${cause}`))
    expect(door.requests > 0).toBe(isAsked)
    expect(log()).not.toContain('hunter2')
  })
})
