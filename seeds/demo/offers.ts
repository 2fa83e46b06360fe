import type { Shop } from '../../src/platform/shop.ts'

/** Gives the demo's member an order and a draw to try. */
export const addDemoOffers: (shop: Shop, memberId: string) => Promise<void> = () => Promise.resolve()
