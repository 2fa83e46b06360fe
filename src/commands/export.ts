import { pipeline } from 'node:stream/promises'
import { Command } from 'commander'
import { keepMemoryLean } from './lean-memory.ts'
import { withProgress } from './progress.ts'
import { withShop } from './with-shop.ts'

export const exportFile = new Command('export')
  .description('write the catalog to standard output, as a CSV that import reads back unchanged')
  .option('--bom', 'start with a byte order mark, which Excel needs to read text beyond ASCII')
  .action(async ({ bom }: { bom?: true }) => {
    keepMemoryLean()
    const { exportCatalog } = await import('../features/catalog-files/export-catalog.ts')
    await withShop(async (shop) => {
      if (bom) process.stdout.write('\uFEFF')
      const write = (report?: (rows: number) => void): Promise<void> =>
        pipeline(exportCatalog(shop, report), process.stdout, { end: false })
      // On one terminal, the counter would be drawn into the rows.
      await (process.stdout.isTTY ? write() : withProgress('Exporting', write)).catch(unlessReaderLeft)
    })
  })

/** A reader such as `head` may stop early. */
function unlessReaderLeft(error: NodeJS.ErrnoException): void {
  if (error.code !== 'EPIPE') throw error
}
