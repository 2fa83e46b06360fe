import { readSettings, type Settings } from '../platform/settings.ts'
import type { Shop } from '../platform/shop.ts'

/** Opens the shop for one command. The gateway's code loads only now, so that `--help` is quick. */
export async function withShop<Result>(
  work: (shop: Shop) => Promise<Result> | Result,
  settings: Settings = readSettings(),
): Promise<Result> {
  const { openShop } = await import('../app.ts')
  const shop = await openShop(settings)
  try {
    return await work(shop)
  } finally {
    await shop.close()
  }
}
