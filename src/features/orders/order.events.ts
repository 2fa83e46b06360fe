import { ShopEvent } from '../../platform/events.ts'
import type { OrderStatus } from './order.status.ts'
import type { Order } from './order.types.ts'

export interface OrderStatusChange {
  /** As the change left it, so `order.status` is the new status. */
  order: Order
  /** Null when the order has just been placed. */
  previousStatus: OrderStatus | null
}

/** Once for each change. A repeated request that changes nothing is not one. */
export const orderStatusChanged = new ShopEvent<OrderStatusChange>()
