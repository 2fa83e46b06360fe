import { PrismaMariaDb } from '@prisma/adapter-mariadb'
import type { SqlDriverAdapterFactory } from '@prisma/driver-adapter-utils'

export function mysqlAdapter(address: string): SqlDriverAdapterFactory {
  const url = new URL(address)
  const database = decodeURIComponent(url.pathname.slice(1))
  if (!database) throw new Error('DATABASE_URL: must name a database, as in mysql://user:password@host/shop')
  return new PrismaMariaDb(
    {
      host: url.hostname.replace(/^\[|\]$/g, ''),
      port: Number(url.port || 3306),
      user: decodeURIComponent(url.username),
      password: decodeURIComponent(url.password),
      database,
      connectionLimit: 16,
      minimumIdle: 2,
      acquireTimeout: 5000,
      // No connection keeps any state, so none needs a round trip to reset it.
      noControlAfterUse: true,
      initSql: [
        // Writes lock the rows that they check. A snapshot would add only gap locks and their deadlocks.
        'SET SESSION TRANSACTION ISOLATION LEVEL READ COMMITTED',
        "SET SESSION sql_mode = 'STRICT_ALL_TABLES,NO_ENGINE_SUBSTITUTION', innodb_lock_wait_timeout = 10",
      ],
    },
    // Lists of ids make most statements unique, and preparing each would double the server's work.
    { database, useTextProtocol: true },
  )
}
