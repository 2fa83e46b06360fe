import type { ClassType } from 'type-graphql'
import type { Listener } from '../platform/events.ts'
import type { JobKind } from '../platform/jobs/job.ts'
import type { Shop } from '../platform/shop.ts'
import type { NodeFinder } from './relay/node.ts'

/** All that a folder of `features/` adds to the gateway. */
export interface Feature {
  resolvers?: ClassType[]
  /** By the name of each `Node` type. */
  nodes?: Record<string, NodeFinder>
  /** Run inside every write, a command's too. */
  listeners?: Listener[]
  /** Each `Job` and `ScheduledJob` that a serving gateway runs. */
  jobs?: JobKind[]
  /** Begins background work in a serving gateway, and ends it through `shop.onClose`. */
  start?(shop: Shop): Promise<void> | void
}
