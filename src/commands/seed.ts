import { Command, InvalidArgumentError } from 'commander'
import { keepMemoryLean } from './lean-memory.ts'
import { withProgress } from './progress.ts'
import { withShop } from './with-shop.ts'

type Counts = Partial<Record<'products' | 'books' | 'orders', number>>

export const seed = new Command('seed')
  .description(
    'generate a large, repeatable catalog in an empty database; run it again to resume or to grow it',
  )
  .option('--products <count>', 'how many products there shall be', parseCount)
  .option('--books <count>', 'how many books there shall be', parseCount)
  .option('--orders <count>', 'how many orders there shall be', parseCount)
  .action(async (counts: Counts) => {
    keepMemoryLean()
    if (Object.keys(counts).length === 0) throw new Error('Give --products, --books or --orders a count.')
    const { generateBooks, generateProducts, refuseOtherData } =
      await import('../../seeds/generate-catalog.ts')
    const { generateOrders } = await import('../../seeds/generate-orders.ts')
    const generators = { products: generateProducts, books: generateBooks, orders: generateOrders }
    await withShop(async (shop) => {
      await refuseOtherData(shop)
      for (const [kind, generate] of Object.entries(generators)) {
        const count = counts[kind as keyof Counts]
        if (!count) continue
        await withProgress(`Seeding ${kind}`, async (report) => {
          await generate(shop, count, (done) => report(done, count))
        })
        console.log(`The first ${count.toLocaleString('en')} ${kind} are seeded.`)
      }
    })
  })

function parseCount(text: string): number {
  if (!/^\d{1,8}$/.test(text)) throw new InvalidArgumentError('It must be a whole number up to 99999999.')
  return Number(text)
}
