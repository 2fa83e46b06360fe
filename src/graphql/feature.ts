import type { ClassType } from 'type-graphql'
import type { Listener } from '../platform/events.ts'
import type { Shop } from '../platform/shop.ts'
import type { NodeFinder } from './relay/node.ts'

/** All that a folder of `features/` adds to the gateway. */
export interface Feature {
  resolvers?: ClassType[]
  /** By the name of each `Node` type. */
  nodes?: Record<string, NodeFinder>
  /** Run inside every write, a command's too. */
  listeners?: Listener[]
  /** Begins background work in a serving gateway, and ends it through `shop.onClose`. */
  start?(shop: Shop): Promise<void> | void
}
