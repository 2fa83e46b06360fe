// Once all is quiet: the database against the ledger, and against itself.
import type { Connection } from 'mariadb'
import { check, type Promised } from './findings.ts'
import type { Fact } from './ledger.ts'
import { RETURNED, rowIdOf } from './order-steps.ts'
import { centsOf, members, world } from './world.ts'

const AT_REST = { sentAt: Number.MAX_VALUE, receivedAt: Number.MAX_VALUE, process: null }
const SOLD = `SELECT COALESCE(SUM(quantity), 0) FROM order_lines JOIN orders ON orders.id = order_id
  WHERE product_id = products.id AND status IN ('PAID', 'FULFILLED')`

/** Each finds the rows that break its rule. */
const RULES = {
  'stock is never negative': 'SELECT id FROM products WHERE stock < 0',
  "a product's count is its likes":
    'SELECT id FROM products WHERE like_count <> (SELECT COUNT(*) FROM likes WHERE product_id = id)',
  'trending counts the likes that stand': `SELECT id FROM products
    WHERE like_count <> (SELECT COALESCE(SUM(amount), 0) FROM like_gains WHERE product_id = id)`,
  'each period counts the units paid for': `SELECT id, period FROM sales JOIN products ON id = sales.product_id
    WHERE amount <> (${SOLD})`,
  "an order's total is that of its lines": `SELECT id FROM orders
    WHERE NOT total <=> (SELECT SUM(unit_price * quantity) FROM order_lines WHERE order_id = id)`,
  'the rewards gone are the winners': `SELECT id FROM rewards WHERE remaining < 0 OR quantity - remaining <>
    (SELECT COUNT(*) FROM promotion_entries WHERE promotion_id = rewards.promotion_id AND reward_id = rewards.id)`,
}

function compare(promise: Promised, fact: Fact, stored: unknown) {
  const { least, most } = fact.range(AT_REST)
  const value = Number(stored)
  check(
    promise,
    least <= value && value <= most,
    () => `${fact.name} is stored as ${value}, not from ${least} to ${most}`,
  )
}

export async function audit(db: Connection) {
  const byId = async (sql: string) => new Map((await db.query(sql)).map((row) => [row.id, row]))
  for (const [rule, sql] of Object.entries(RULES)) {
    const rows = await db.query(`${sql} LIMIT 5`)
    check('exact', rows.length === 0, () => `not so that ${rule}: ${JSON.stringify(rows)}`)
  }

  const products = await byId(`SELECT id, stock, price, like_count, (${SOLD}) AS sold,
    (SELECT COALESCE(SUM(amount), 0) FROM sales WHERE product_id = products.id) AS ranked FROM products WHERE price > 0`)
  for (const { id, price, stock, likes, sold } of world.products) {
    const row = products.get(rowIdOf(id))
    compare('durable', price.fact, row.price)
    compare('exact', stock, row.stock)
    compare('exact', likes, row.like_count)
    compare('exact', sold, row.sold)
    // Once in each of a day, a week, a month and a year.
    compare('exact', sold, row.ranked / 4)
  }

  const likes = await byId("SELECT CONCAT(member_id, ' ', product_id) AS id FROM likes")
  for (const member of members) {
    for (const [{ id }, { fact }] of member.likes)
      compare('durable', fact, likes.has(`${member.subject} ${rowIdOf(id)}`))
  }

  const orders = await byId('SELECT id, member_id, status, total, paid_at FROM orders')
  check(
    'exact',
    orders.size === world.orders.length,
    () => `${orders.size} orders for ${world.orders.length} placed`,
  )
  for (const { id, name, member, total, paid, fulfilled, returned } of world.orders) {
    const row = orders.get(rowIdOf(id))
    check(
      'durable',
      row?.member_id === member.subject && row.total === centsOf(total),
      () => `${name} is lost`,
    )
    compare('durable', paid, Boolean(row?.paid_at))
    compare('durable', fulfilled, row?.status === 'FULFILLED')
    compare('durable', returned, RETURNED.includes(row?.status))
  }

  const entries = await byId(
    "SELECT CONCAT(promotion_id, ' ', member_id) AS id, reward_id FROM promotion_entries",
  )
  const rewards = await byId(
    'SELECT promotion_id AS id, SUM(remaining) AS remaining FROM rewards GROUP BY promotion_id',
  )
  for (const { id, left, tickets } of world.promotions) {
    compare('exact', left, rewards.get(rowIdOf(id))?.remaining)
    for (const [{ subject }, { entered, entry }] of tickets) {
      const row = entries.get(`${rowIdOf(id)} ${subject}`)
      compare('durable', entered, Boolean(row))
      const rewardId = entry?.reward ? rowIdOf(entry.reward.id) : null
      check('durable', (row?.reward_id ?? null) === rewardId, () => `${entered.name} holds another reward`)
    }
  }

  const keys = await byId(`SELECT sku AS id FROM products WHERE deleted = 0 UNION ALL SELECT isbn13 FROM books
    UNION ALL SELECT name FROM brands UNION ALL SELECT feed_url FROM blogs
    UNION ALL SELECT title FROM posts WHERE blog_id = ${rowIdOf(world.blog.id)}`)
  for (const { key, isThere } of world.arrivals) compare('durable', isThere, keys.has(key))
  const editions = world.brands.map(({ n, edition }) => `Brand ${n} edition ${edition.value}`)
  for (const key of [...editions, `Edition ${world.blog.edition.value}`])
    check('durable', keys.has(key), () => `${key} is lost`)
}
