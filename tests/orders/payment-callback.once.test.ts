import { randomBytes } from 'node:crypto'
import { Webhook } from 'standardwebhooks'
import { expect, it, onTestFinished } from 'vitest'
import { startProcess } from '../support/servers.ts'
import { startShop } from '../support/shop.ts'
import { buy } from './support.ts'

const newSecret = () => randomBytes(24).toString('base64')

it("the example callback pays an order once, and only on the provider's word", async () => {
  const shop = await startShop()
  const { order } = await buy(shop.member('ann'), await shop.addProduct())
  const env = {
    SHELFGATE_URL: shop.url,
    STAFF_TOKEN: shop.staff.token,
    PROVIDER_SECRET: newSecret(),
    PORT: '0',
  }
  const callback = await startProcess([process.execPath, 'examples/payment-callback.js'], /(http:\S+)\s/, {
    env,
  })
  onTestFinished(() => callback.stop())

  async function notify(id, secret = env.PROVIDER_SECRET) {
    const [body, now] = [JSON.stringify({ id, orderId: order.id, amount: '10.00' }), new Date()]
    const headers = {
      'webhook-id': id,
      'webhook-timestamp': String(Math.floor(now.getTime() / 1000)),
      'webhook-signature': new Webhook(secret).sign(id, now, body),
    }
    return (await fetch(callback.url, { method: 'POST', headers, body })).status
  }

  expect(await notify('unsigned', newSecret())).toBe(401)
  expect([await notify('first'), await notify('first'), await notify('second')]).toEqual([204, 204, 204])
  expect(await shop.inner.db.order.findFirst()).toMatchObject({ status: 'PAID', paymentReference: 'first' })
  await expect
    .poll(() => callback.output().match(/Refund.*/g))
    .toEqual(['Refund second: INVALID_ORDER_STATE'])
  await shop.inner.close()
  expect(await notify('third')).toBe(503)
})
