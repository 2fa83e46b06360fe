import type { Shop } from '../src/platform/shop.ts'

/** Brings the seeded catalog's orders up to `count`, reporting how many there are so far. */
export const generateOrders: (
  shop: Shop,
  count: number,
  report: (done: number) => void,
) => Promise<void> = () => Promise.reject(new Error('Orders cannot be generated yet.'))
