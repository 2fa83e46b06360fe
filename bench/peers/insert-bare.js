// Stores a seeded shop's rows again with the bare driver: prepared inserts, one transaction for each table.
// Reading them is not timed, and nothing is parsed, checked, looked up or cut into search terms.
import { join } from 'node:path'
import Database from 'libsql'
import { createConnection } from 'mariadb'
import { connect } from './driver.js'

const BATCH = 10_000

/** FTS5 keeps no content to copy. It gets its documents in the order in which it takes them fastest. */
const FTS_ROWS = 'SELECT id, terms FROM search_documents'

/** The seconds that these tables took. */
export async function insertBare(tables, seeded, empty) {
  const driver = await connect(empty)
  let milliseconds = 0
  for (const table of tables) {
    const isFts = driver.isSqlite && table === 'search_postings'
    let startedAt
    await driver.transaction(async ({ run, connection }) => {
      for await (const rows of batchesOf(seeded, isFts ? FTS_ROWS : `SELECT * FROM ${table}`)) {
        const statement = `INSERT INTO ${table} ${isFts ? '(rowid, terms)' : ''} VALUES (${rows[0].map(() => '?')})`
        startedAt = performance.now()
        if (connection) await connection.batch(statement, rows)
        else for (const row of rows) run(statement, row)
        milliseconds += performance.now() - startedAt
      }
      startedAt = performance.now()
    })
    milliseconds += performance.now() - startedAt
  }
  await driver.close()
  return milliseconds / 1000
}

async function* batchesOf({ DATABASE_URL, DATA_DIR }, sql) {
  const source = DATABASE_URL
    ? await createConnection(DATABASE_URL.replace('mysql', 'mariadb'))
    : new Database(join(DATA_DIR, 'shop.db'))
  const rows = DATABASE_URL
    ? source.queryStream({ sql, rowsAsArray: true })
    : source.prepare(sql).safeIntegers().raw().iterate([])
  const batch = []
  for await (const row of rows) if (batch.push(row) === BATCH) yield batch.splice(0)
  if (batch.length > 0) yield batch
  await (DATABASE_URL ? source.end() : source.close())
}
