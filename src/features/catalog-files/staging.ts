import Database from 'libsql'
import type { CatalogRow } from './catalog-row.ts'
import { FileFault } from './file-fault.ts'
import type { Notes } from './notes.ts'
import type { FileRow } from './row-reader.ts'

const PAGE_ROWS = 1_000
/** At three bytes a character, still well inside the 16 MB that MariaDB takes in one statement. */
const PAGE_CHARACTERS = 2_000_000

export type StagedRow = [line: number, row: CatalogRow]

/**
 * A file's checked rows, in a temporary database that the system deletes however the process ends. So
 * memory stays flat, and what is imported is what was checked, even if the file changes meanwhile.
 */
export class Staging {
  private readonly db = new Database(':memory:')
  private readonly insert: Database.Statement
  private longestRow = 1
  size = 0

  constructor() {
    // libsql keeps even a temporary database in memory, unless it is told this first.
    this.db.exec(`
      PRAGMA temp_store = FILE;
      CREATE TEMP TABLE rows (line INTEGER PRIMARY KEY, sku TEXT NOT NULL, isbn TEXT, body TEXT NOT NULL);
      BEGIN`)
    this.insert = this.db.prepare('INSERT INTO rows VALUES (?, ?, ?, ?)')
  }

  add(rows: FileRow[]): void {
    for (const { line, row } of rows) {
      const body = JSON.stringify(row)
      this.longestRow = Math.max(this.longestRow, body.length)
      this.insert.run([line, row.sku, row.isbn13 ?? null, body])
    }
    this.size += rows.length
  }

  /** Drops rows that repeat another exactly, and refuses two that disagree about one product or ISBN. */
  seal(notes: Notes, headings: { sku: string; isbn: string }): void {
    this.db.exec(`
      CREATE INDEX rows_by_sku ON rows (sku);
      CREATE INDEX rows_by_isbn ON rows (isbn) WHERE isbn IS NOT NULL;
      CREATE TEMP TABLE repeats AS
        SELECT line, first, key FROM (
          SELECT 'sku' AS key, sku AS value, MIN(line) AS first FROM rows GROUP BY sku HAVING COUNT(*) > 1
        ) JOIN rows ON sku = value AND line > first
        UNION ALL SELECT line, first, key FROM (
          SELECT 'isbn' AS key, isbn AS value, MIN(line) AS first FROM rows WHERE isbn IS NOT NULL
          GROUP BY isbn HAVING COUNT(*) > 1
        ) JOIN rows ON isbn = value AND line > first`)
    const [clash] = this.select<[line: number, first: number, key: 'sku' | 'isbn']>(`
      SELECT one.line, first, key FROM repeats JOIN rows AS one USING (line) JOIN rows AS other ON other.line = first
      WHERE one.body <> other.body ORDER BY 1, 3 DESC LIMIT 1`)
    if (clash) {
      const [line, first, key] = clash
      const sameness = key === 'sku' ? 'is the same product as' : 'has the same ISBN as'
      throw new FileFault(line, headings[key], `the row ${sameness} line ${first}, but differs from it`)
    }
    const [[count, line]] = this.select(`SELECT COUNT(DISTINCT line), MIN(line) FROM repeats`) as [
      [number, number],
    ]
    if (count > 0) notes.add('repeated', line, count)
    this.db.exec('DELETE FROM rows WHERE line IN (SELECT line FROM repeats)')
    this.size -= count
  }

  /** The next rows in the order of their SKUs, in which the shop's index takes them fastest. */
  pageAfter(sku: string): StagedRow[] {
    const limit = Math.min(PAGE_ROWS, Math.ceil(PAGE_CHARACTERS / this.longestRow))
    const [[json]] = this.select(
      `SELECT group_concat('[' || line || ',' || body || ']' ORDER BY sku)
      FROM (SELECT * FROM rows WHERE sku > ? ORDER BY sku LIMIT ${limit})`,
      sku,
    ) as [[string | null]]
    return JSON.parse(`[${json ?? ''}]`) as StagedRow[]
  }

  close(): void {
    this.db.close()
  }

  private select<Row>(query: string, ...values: string[]): Row[] {
    return this.db.prepare(query).raw().all(values) as Row[]
  }
}
