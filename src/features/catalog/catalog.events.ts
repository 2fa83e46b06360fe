import { ShopEvent } from '../../platform/events.ts'

/** The ids of products that were added or edited. Likes and stock do not count as edits. */
export const productSaved = new ShopEvent<number>()

export const productDeleted = new ShopEvent<number>()
