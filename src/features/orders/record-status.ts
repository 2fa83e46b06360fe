import type { Transaction } from '../../platform/write.ts'
import { orderStatusChanged } from './order.events.ts'
import { orderTags } from './order.loaders.ts'
import type { OrderStatus } from './order.status.ts'
import type { Order } from './order.types.ts'

/** Spoils what an order's new status touches, and tells the features above. */
export function recordStatus(tx: Transaction, order: Order, previousStatus: OrderStatus | null): void {
  tx.touch(
    orderTags.member(order.memberId),
    orderTags.status(order.status),
    previousStatus ? orderTags.status(previousStatus) : orderTags.added,
  )
  tx.emit(orderStatusChanged, { order, previousStatus })
}
