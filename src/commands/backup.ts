import { resolve } from 'node:path'
import { Command } from 'commander'
import { readSettings } from '../platform/settings.ts'

export const backup = new Command('backup')
  .description('copy the SQLite shop to a new file, also while it serves')
  .argument('<file>', 'where the copy goes')
  .action(async (file: string) => {
    const { DATA_DIR, DATABASE_URL } = readSettings()
    if (DATABASE_URL) {
      throw new Error('DATABASE_URL: is set, and backup copies only SQLite. Use mysqldump or mariadb-dump.')
    }
    const { backUp } = await import('../platform/database/back-up.ts')
    backUp(DATA_DIR, resolve(file))
    console.log(`The shop is backed up in ${file}.`)
  })
