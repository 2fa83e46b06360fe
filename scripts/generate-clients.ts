// A Prisma client serves one provider, so this generates two: MySQL's from the schema as it is
// written, and SQLite's from the same schema without its MySQL column types.
import { execFileSync } from 'node:child_process'
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { tmpdir } from 'node:os'
import { join, resolve } from 'node:path'

function generate(schema: string): void {
  const cli = createRequire(import.meta.url).resolve('prisma/build/index.js')
  // Naming any file as the schema engine stops its download; generating never runs it.
  const env = { ...process.env, PRISMA_SCHEMA_ENGINE_BINARY: process.execPath, CHECKPOINT_DISABLE: '1' }
  execFileSync(process.execPath, [cli, 'generate', '--no-hints', '--schema', schema], { env })
}

const sqliteSchema = readdirSync('prisma/schema')
  .map((file) => readFileSync(join('prisma/schema', file), 'utf8'))
  .join('\n')
  .replace('provider = "mysql"', 'provider = "sqlite"')
  .replace('"../../src/generated/mysql"', JSON.stringify(resolve('src/generated/sqlite')))
  .replaceAll(/ @db\.\w+(\([^)]*\))?/g, '')

generate('prisma/schema')
const folder = mkdtempSync(join(tmpdir(), 'shelfgate-schema-'))
try {
  writeFileSync(join(folder, 'schema.prisma'), sqliteSchema)
  generate(folder)
} finally {
  rmSync(folder, { recursive: true })
}
