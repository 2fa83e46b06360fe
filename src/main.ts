#!/usr/bin/env node
import { Command } from 'commander'
import { config as loadEnvFile } from 'dotenv'
import { backup } from './commands/backup.ts'
import { demo } from './commands/demo.ts'
import { exportFile } from './commands/export.ts'
import { importFile } from './commands/import.ts'
import { migrate } from './commands/migrate.ts'
import { move } from './commands/move.ts'
import { reindex } from './commands/reindex.ts'
import { run } from './commands/run.ts'
import { seed } from './commands/seed.ts'
import { serve } from './commands/serve.ts'
import { token } from './commands/token.ts'
import { version } from './platform/package.ts'

const program = new Command('shelfgate')
  .description('A GraphQL gateway for shops. Settings come from the environment and from .env.')
  .version(version)
  .addCommand(demo)
  .addCommand(serve)
  .addCommand(importFile)
  .addCommand(exportFile)
  .addCommand(seed)
  .addCommand(token)
  .addCommand(migrate)
  .addCommand(reindex)
  .addCommand(run)
  .addCommand(backup)
  .addCommand(move)

try {
  loadEnvFile({ quiet: true })
  await program.parseAsync()
} catch (error) {
  console.error(`shelfgate: ${(error as Error).message.trim().replace(/\s*\n\s*/g, ' ')}`)
  process.exitCode = 1
}
