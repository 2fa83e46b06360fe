import { setTimeout } from 'node:timers/promises'
import { pathToFileURL } from 'node:url'
import { PrismaLibSql } from '@prisma/adapter-libsql'
import {
  isDriverAdapterError,
  type SqlDriverAdapter,
  type SqlDriverAdapterFactory,
  type SqlQuery,
  type Transaction,
} from '@prisma/driver-adapter-utils'
import { Mutex } from 'async-mutex'
import { refuseMoved } from './moved-mark.ts'

const BUSY_LIMIT_MS = 60_000
const PRAGMAS = [
  'journal_mode = WAL',
  'synchronous = FULL',
  'foreign_keys = ON',
  'journal_size_limit = 67108864',
]

/**
 * Prisma's libsql adapter leaks a connection for each transaction. This one keeps two for good: a
 * reader, which sees only what is committed and never waits, and a writer with one user at a time.
 */
export function sqliteAdapter(file: string): SqlDriverAdapterFactory {
  const libsql = new PrismaLibSql({ url: pathToFileURL(file).href, intMode: 'bigint' })
  const { provider, adapterName } = libsql

  async function open(): Promise<SqlDriverAdapter> {
    const connection = await libsql.connect()
    for (const pragma of PRAGMAS) await whenFree(() => connection.executeScript(`PRAGMA ${pragma}`))
    return connection
  }

  async function connect(): Promise<SqlDriverAdapter> {
    const writer = await open()
    const reader = await open()
    // Only now: opening may have waited for the move to end.
    refuseMoved(file)
    const turn = new Mutex()
    const alone = <Result>(run: () => Promise<Result>): Promise<Result> =>
      turn.runExclusive(() => whenFree(run))

    const command = async (sql: string): Promise<void> =>
      void (await writer.executeRaw({ sql, args: [], argTypes: [] }))

    async function startTransaction(): Promise<Transaction> {
      const release = await turn.acquire()
      const rollback = (): Promise<void> =>
        command('ROLLBACK')
          // SQLite has rolled back by itself after some errors, such as a full disk.
          .catch(() => {})
          .finally(release)
      const orRollBack = async (error: unknown): Promise<never> => {
        await rollback()
        throw error
      }
      await whenFree(() => command('BEGIN IMMEDIATE')).catch(orRollBack)
      return {
        provider,
        adapterName,
        options: { usePhantomQuery: true },
        queryRaw: (query) => writer.queryRaw(query),
        executeRaw: (query) => writer.executeRaw(query),
        commit: () => command('COMMIT').then(release, orRollBack),
        rollback,
      }
    }

    return {
      provider,
      adapterName,
      queryRaw: (query) => (onlyReads(query) ? reader.queryRaw(query) : alone(() => writer.queryRaw(query))),
      executeRaw: (query) => alone(() => writer.executeRaw(query)),
      executeScript: (script) => alone(() => writer.executeScript(script)),
      startTransaction,
      dispose: () => reader.dispose().then(() => alone(() => writer.dispose())),
    }
  }

  return { provider, adapterName, connect }
}

function onlyReads({ sql }: SqlQuery): boolean {
  return /^\s*(SELECT|WITH|EXPLAIN)\b/.test(sql)
}

/** Waits for another process's write. SQLite's own `busy_timeout` would stop the event loop meanwhile. */
async function whenFree<Result>(run: () => Promise<Result>): Promise<Result> {
  const deadline = performance.now() + BUSY_LIMIT_MS
  for (;;) {
    try {
      return await run()
    } catch (error) {
      const busy = isDriverAdapterError(error) && error.cause.kind === 'SocketTimeout'
      if (!busy || performance.now() > deadline) throw error
      await setTimeout(2)
    }
  }
}
