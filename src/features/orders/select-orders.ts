import { globalId } from '../../graphql/relay/global-id.ts'
import type { Queries } from '../../platform/database/database.ts'
import { empty, join, type Sql } from '../../platform/database/sql.ts'
import type { Shop } from '../../platform/shop.ts'
import type { OrderStatus } from './order.status.ts'
import type { Address, Order, OrderLine } from './order.types.ts'

type Text = string | null
type Time = number | null
type Columns = [number, string, OrderStatus, string, Text, Text, Text, number, Time, Time]
type LineColumns = [number, number, string, string, number]

/** Orders with their lines, ready to serve, by their ids. */
export async function selectOrders(
  { currency }: Shop,
  db: Queries,
  ids: readonly number[],
  lock: Sql = empty,
): Promise<Map<number, Order>> {
  const orders = new Map<number, Order>()
  if (ids.length === 0) return orders

  const rows = await db.$queryRaw<{ packed: string }[]>`
    SELECT CAST(JSON_ARRAY(
      id, member_id, status, CAST(total AS CHAR), shipping_address, payment_reference, tracking_number,
      placed_at, expires_at, paid_at
    ) AS CHAR) AS packed
    FROM orders WHERE id IN (${join(ids)}) ORDER BY id ${lock}`
  for (const { packed } of rows) {
    const [rowId, memberId, status, total, address, paymentReference, trackingNumber, ...times] = JSON.parse(
      packed,
    ) as Columns
    const [placedAt, expiresAt, paidAt] = times
    orders.set(rowId, {
      rowId,
      id: globalId('Order', rowId),
      memberId,
      status,
      lines: [],
      minorTotal: BigInt(total),
      total: currency.money(BigInt(total)),
      shippingAddress: address === null ? null : (JSON.parse(address) as Address),
      paymentReference,
      trackingNumber,
      placedAt,
      expiresAt,
      paidAt,
    })
  }

  const lines = await db.$queryRaw<{ packed: string }[]>`
    SELECT CAST(JSON_ARRAY(order_id, product_id, name, CAST(unit_price AS CHAR), quantity) AS CHAR) AS packed
    FROM order_lines WHERE order_id IN (${join(ids)}) ORDER BY order_id, position`
  for (const { packed } of lines) {
    const [orderId, productId, name, price, quantity] = JSON.parse(packed) as LineColumns
    const minorUnitPrice = BigInt(price)
    const line: OrderLine = {
      productId,
      name,
      minorUnitPrice,
      unitPrice: currency.money(minorUnitPrice),
      quantity,
    }
    orders.get(orderId)?.lines.push(line)
  }
  return orders
}
