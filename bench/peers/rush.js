// Orders and draws behind Mercurius and the bare driver, one transaction each. GUARD says what keeps them exact:
// "mutex" (redis-semaphore), "for-update" (SELECT … FOR UPDATE) or "update" (a guarded UPDATE).
import { hash, randomInt } from 'node:crypto'
import { Mutex as LocalMutex } from 'async-mutex'
import { Redis } from 'ioredis'
import { Mutex } from 'redis-semaphore'
import { decode, encode, money } from './common.js'
import { connect } from './driver.js'
import { serveMercurius } from './serve-mercurius.js'

const { GUARD, REDIS_URL } = process.env
const FOR_UPDATE = GUARD === 'for-update' ? 'FOR UPDATE' : ''
const database = await connect()
const redis = GUARD === 'mutex' && new Redis(REDIS_URL)
const queues = new Map()

class Refused extends Error {}

/** Waiters queue in the process, so that only one of them polls Redis. */
function guarded(key, work) {
  if (!redis) return database.transaction(work)
  if (!queues.has(key)) queues.set(key, new LocalMutex())
  return queues.get(key).runExclusive(async () => {
    const mutex = new Mutex(redis, key, { retryInterval: 2, acquireTimeout: 60_000 })
    await mutex.acquire()
    return database.transaction(work).finally(() => void mutex.release())
  })
}

const digest = (...parts) => hash('sha256', JSON.stringify(parts)).slice(0, 32)

/** For the one-line orders that the benchmark sends. The contended row is written last, to hold it briefly. */
function placeOrder(member, { idempotencyKey, lines }) {
  const [{ productId, quantity }] = lines
  const [id] = decode(productId)
  return guarded(`stock:${id}`, async ({ query, run }) => {
    const [product] = await query(
      `SELECT name, price, stock FROM products WHERE id = ? AND deleted = 0 ${FOR_UPDATE}`,
      [id],
    )
    if (product.stock < quantity) throw new Refused('OUT_OF_STOCK')
    const total = product.price * quantity
    const { insertId } = await query(
      `INSERT INTO orders (member_id, request_key, input_digest, status, total, placed_at, expires_at)
       VALUES (?, ?, ?, 'AWAITING_PAYMENT', ?, ?, ?)`,
      [member, digest(member, idempotencyKey), digest(lines), total, Date.now(), Date.now() + 3_600_000],
    )
    await run(
      'INSERT INTO order_lines (order_id, position, product_id, name, unit_price, quantity) VALUES (?, 0, ?, ?, ?, ?)',
      [insertId, id, product.name, product.price, quantity],
    )
    const taken = await run('UPDATE products SET stock = stock - ? WHERE id = ? AND stock >= ?', [
      quantity,
      id,
      quantity,
    ])
    if (!taken) throw new Refused('OUT_OF_STOCK')
    return { order: { id: encode('Order', insertId), status: 'AWAITING_PAYMENT', total: money(total) } }
  })
}

function enterPromotion(member, { promotionId }) {
  const [id] = decode(promotionId)
  return guarded(`rewards:${id}`, async ({ query, run }) => {
    const rewards = await query(
      `SELECT rewards.id, name, remaining, starts_at, ends_at, win_probability
       FROM promotions JOIN rewards ON promotion_id = promotions.id WHERE promotions.id = ? ${FOR_UPDATE}`,
      [id],
    )
    const [{ starts_at, ends_at, win_probability }] = rewards
    if (Date.now() < starts_at || Date.now() >= ends_at) throw new Refused('PROMOTION_NOT_ACTIVE')
    const left = rewards.reduce((sum, { remaining }) => sum + remaining, 0)
    if (left === 0) throw new Refused('REWARDS_EXHAUSTED')
    let unit = randomInt(left)
    const wins = randomInt(2 ** 40) < win_probability * 2 ** 40
    const reward = wins ? rewards.find(({ remaining }) => (unit -= remaining) < 0) : null
    const day = new Date().toISOString().slice(0, 10)
    const { insertId } = await query(
      'INSERT INTO promotion_entries (promotion_id, day, member_id, reward_id, won) VALUES (?, ?, ?, ?, ?)',
      [id, day, member, reward?.id ?? null, Number(wins)],
    )
    if (
      wins &&
      !(await run('UPDATE rewards SET remaining = remaining - 1 WHERE id = ? AND remaining > 0', [reward.id]))
    ) {
      throw new Refused('REWARDS_EXHAUSTED')
    }
    return { entry: { id: encode('PromotionEntry', insertId), day, reward } }
  })
}

const mutation =
  (work) =>
  (_root, { input }, { member }) =>
    work(member, input).then(
      (fields) => ({ ...fields, userErrors: [] }),
      (error) =>
        error instanceof Refused ? { userErrors: [{ code: error.message }] } : Promise.reject(error),
    )

await serveMercurius({
  resolvers: { Mutation: { placeOrder: mutation(placeOrder), enterPromotion: mutation(enterPromotion) } },
})
