// The bare driver of either database, with prepared statements: `query` gives rows, `run` the number changed.
import { join } from 'node:path'
import { Mutex } from 'async-mutex'

export async function connect({ DATABASE_URL, DATA_DIR } = process.env) {
  return DATABASE_URL ? connectMariadb(DATABASE_URL) : connectSqlite(join(DATA_DIR, 'shop.db'))
}

async function connectMariadb(address) {
  const { createPool } = await import('mariadb')
  const { hostname: host, port, username: user, pathname } = new URL(address)
  const pool = createPool({
    ...{ host, port: Number(port), user, database: pathname.slice(1) },
    connectionLimit: 16,
    acquireTimeout: 60_000,
    bigIntAsNumber: true,
    noControlAfterUse: true,
    initSql: 'SET SESSION TRANSACTION ISOLATION LEVEL READ COMMITTED',
  })
  const on = (connection) => ({
    query: (sql, values) => connection.execute(sql, values),
    run: async (sql, values) => (await connection.execute(sql, values)).affectedRows,
  })
  return {
    ...on(pool),
    isSqlite: false,
    async transaction(work) {
      const connection = await pool.getConnection()
      try {
        await connection.beginTransaction()
        const result = await work({ ...on(connection), connection })
        await connection.commit()
        return result
      } catch (error) {
        await connection.rollback()
        throw error
      } finally {
        connection.release()
      }
    },
    close: () => pool.end(),
  }
}

async function connectSqlite(file) {
  const { default: Database } = await import('libsql')
  const database = new Database(file)
  database.exec(
    'PRAGMA busy_timeout = 5000; PRAGMA synchronous = FULL; PRAGMA cache_size = -65536; PRAGMA mmap_size = 2000000000',
  )
  const statements = new Map()
  const prepared = (sql) => statements.get(sql) ?? statements.set(sql, database.prepare(sql)).get(sql)
  const queries = {
    query: (sql, values = []) => prepared(sql).all(values),
    run: (sql, values = []) => prepared(sql).run(values).changes,
  }
  const turn = new Mutex()
  return {
    ...queries,
    isSqlite: true,
    transaction: (work) =>
      turn.runExclusive(async () => {
        database.exec('BEGIN IMMEDIATE')
        try {
          const result = await work(queries)
          database.exec('COMMIT')
          return result
        } catch (error) {
          database.exec('ROLLBACK')
          throw error
        }
      }),
    close: () => database.close(),
  }
}
