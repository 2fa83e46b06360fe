import { ShopEvent } from '../../platform/events.ts'

/** The ids of products that were added or edited. Likes and stock do not count as edits. */
export const productSaved = new ShopEvent<number>()

/** The ids of products whose stock reached zero or left it. */
export const availabilityChanged = new ShopEvent<number>()

export const productDeleted = new ShopEvent<number>()
