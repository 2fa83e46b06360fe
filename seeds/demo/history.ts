import type { Shop } from '../../src/platform/shop.ts'

/** Gives every ranking of the demo something to show. */
export const addDemoHistory: (shop: Shop) => Promise<void> = () => Promise.resolve()
