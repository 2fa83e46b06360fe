import { createHash, randomUUID } from 'node:crypto'
import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { packageRoot } from '../package.ts'
import type { Database, Queries } from './database.ts'
import { raw } from './sql.ts'

interface Migration {
  name: string
  checksum: string
  statements: string[]
}

/**
 * Applies the committed migrations and records them as `prisma migrate deploy` does, so that an
 * installed gateway needs neither Prisma's command line nor its downloaded engine.
 */
export async function migrate(database: Database): Promise<void> {
  const migrations = readMigrations(join(packageRoot, 'prisma/migrations', database.dialect.name))
  await database.transaction(
    async (db) => {
      if (database.dialect.name === 'sqlite') return applyMissing(db, migrations)
      // MySQL commits at each CREATE, so a named lock keeps other instances out instead.
      const [lock] = await db.$queryRaw<
        { taken: unknown }[]
      >`SELECT GET_LOCK(SHA2(DATABASE(), 224), 300) AS taken`
      if (Number(lock?.taken) !== 1) throw new Error('Another instance has been migrating for five minutes.')
      try {
        await applyMissing(db, migrations)
        await db.$executeRaw`COMMIT`
      } finally {
        await db.$executeRaw`DO RELEASE_LOCK(SHA2(DATABASE(), 224))`
      }
    },
    { rawOnly: true },
  )
}

function readMigrations(folder: string): Migration[] {
  return readdirSync(folder)
    .sort()
    .map((name) => {
      const script = readFileSync(join(folder, name, 'migration.sql'), 'utf8').replaceAll('\r\n', '\n')
      const checksum = createHash('sha256').update(script).digest('hex')
      // An empty line ends a statement; a semicolon alone may stand inside a trigger.
      return { name, checksum, statements: script.trim().split(/(?<=;)\n\n+/) }
    })
}

async function applyMissing(db: Queries, migrations: Migration[]): Promise<void> {
  await db.$executeRaw`CREATE TABLE IF NOT EXISTS _prisma_migrations (
    id VARCHAR(36) NOT NULL PRIMARY KEY,
    checksum VARCHAR(64) NOT NULL,
    finished_at DATETIME(3),
    migration_name VARCHAR(255) NOT NULL,
    logs TEXT,
    rolled_back_at DATETIME(3),
    started_at DATETIME(3) NOT NULL,
    applied_steps_count INTEGER NOT NULL DEFAULT 0
  )`
  const applied = await db.$queryRaw<Omit<Migration, 'statements'>[]>`
    SELECT migration_name AS name, checksum FROM _prisma_migrations WHERE finished_at IS NOT NULL`
  const unknown = applied.find(({ checksum }) => !migrations.some((known) => known.checksum === checksum))
  if (unknown) {
    throw new Error(
      `The database is newer than this Shelfgate, which does not know its migration ${unknown.name}.`,
    )
  }
  for (const { name, checksum, statements } of migrations) {
    if (applied.some((done) => done.name === name)) continue
    const startedAt = new Date()
    for (const statement of statements) await db.$executeRaw(raw(statement))
    await db.$executeRaw`
      INSERT INTO _prisma_migrations (id, checksum, migration_name, started_at, finished_at, applied_steps_count)
      VALUES (${randomUUID()}, ${checksum}, ${name}, ${startedAt}, ${new Date()}, 1)`
  }
}
