import { mkdirSync } from 'node:fs'
import { join } from 'node:path'
import type { SqlDriverAdapterFactory } from '@prisma/driver-adapter-utils'
import { ExponentialBackoff, handleWhen, retry } from 'cockatiel'
import type { Prisma, PrismaClient } from '../../generated/mysql/client.ts'
import type { Settings } from '../settings.ts'
import { mysql, sqlite, type Dialect } from './dialect.ts'
import { isConflict } from './errors.ts'
import { observed, type StatementObserver } from './observe.ts'

/** Prisma's model API and raw queries, inside a transaction or outside one. */
export type Queries = Prisma.TransactionClient

export interface Database {
  client: Queries
  dialect: Dialect
  /** Runs `work` again when it loses a race with another transaction. */
  transaction<Result>(work: (db: Queries) => Promise<Result>): Promise<Result>
  close(): Promise<void>
}

interface Driver {
  Client: typeof PrismaClient
  adapter: SqlDriverAdapterFactory
  dialect: Dialect
}

const retryConflicts = retry(handleWhen(isConflict), {
  maxAttempts: 8,
  backoff: new ExponentialBackoff({ initialDelay: 5, maxDelay: 250 }),
})

export async function openDatabase(settings: Settings, observer?: StatementObserver): Promise<Database> {
  const { Client, adapter, dialect } = await (settings.DATABASE_URL
    ? mysqlDriver(settings.DATABASE_URL)
    : sqliteDriver(settings.DATA_DIR))
  const client = new Client({
    adapter: observer ? observed(adapter, observer) : adapter,
    errorFormat: 'minimal',
    transactionOptions: { maxWait: 120_000, timeout: 600_000 },
  })
  return {
    client,
    dialect,
    transaction: (work) => retryConflicts.execute(() => client.$transaction(work)),
    close: () => client.$disconnect(),
  }
}

async function mysqlDriver(url: string): Promise<Driver> {
  const { PrismaClient } = await import('../../generated/mysql/client.ts')
  const { mysqlAdapter } = await import('./mysql-adapter.ts')
  return { Client: PrismaClient, adapter: mysqlAdapter(url), dialect: mysql }
}

async function sqliteDriver(dataDir: string): Promise<Driver> {
  const { PrismaClient: SqliteClient } = await import('../../generated/sqlite/client.ts')
  const { sqliteAdapter } = await import('./sqlite-adapter.ts')
  mkdirSync(dataDir, { recursive: true, mode: 0o700 })
  // Both clients come from one schema, so MySQL's type describes both.
  const Client = SqliteClient as unknown as typeof PrismaClient
  return { Client, adapter: sqliteAdapter(join(dataDir, 'shop.db')), dialect: sqlite }
}
