import { hash } from 'node:crypto'
import type { Connection, SqlError } from 'mariadb'
import type { Row, SourceTable } from './source.ts'

/** In characters: even at three bytes each, and with one long row on top, within a server's packet. */
const STATEMENT_SIZE = 250_000

/** Copies a table and reads it back. Returns how many rows it has. */
export async function copyTable(
  table: SourceTable,
  target: Connection,
  onRows: (count: number) => void,
): Promise<number> {
  const name = target.escapeId(table.name)
  const columns = table.columns?.map((column) => target.escapeId(column)).join(', ')
  const sent = new Digest()
  const stored = new Digest()
  try {
    for (const batch of batchesOf(table.rows(), sent)) {
      const places = `(${batch[0]!.map(() => '?').join()})`
      await target.query(
        `INSERT INTO ${name} (${columns ?? ''}) VALUES ${batch.map(() => places).join()}`,
        batch.flat(),
      )
      onRows(batch.length)
    }
    const rows = target.queryStream({ sql: `SELECT ${columns ?? '*'} FROM ${name}`, rowsAsArray: true })
    for await (const row of rows) stored.add(row as Row)
  } catch (cause) {
    const { sqlMessage, message } = cause as SqlError
    throw new Error(`Could not copy the table ${table.name}: ${sqlMessage ?? message}`, { cause })
  }
  if (!stored.equals(sent)) throw new Error(`The table ${table.name} reads back differently from MySQL.`)
  return sent.count
}

function* batchesOf(rows: Iterable<Row>, digest: Digest): Generator<Row[]> {
  let batch: Row[] = []
  let size = 0
  for (const row of rows) {
    batch.push(row)
    size += digest.add(row)
    if (size < STATEMENT_SIZE) continue
    yield batch
    batch = []
    size = 0
  }
  if (batch.length > 0) yield batch
}

/** The same for the same rows in any order, whichever type a driver gives their numbers. */
class Digest {
  count = 0
  private sum = 0n

  /** Returns the row's size in characters. */
  add(row: Row): number {
    const text = JSON.stringify(row.map((value) => (value === null ? null : String(value))))
    this.sum += BigInt(`0x${hash('sha1', text).slice(0, 16)}`)
    this.count++
    return text.length
  }

  equals(other: Digest): boolean {
    return this.count === other.count && this.sum === other.sum
  }
}
