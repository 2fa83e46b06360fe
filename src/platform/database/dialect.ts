import { empty, join, raw, sql, type Sql } from './sql.ts'

/** The SQL that differs between the two databases. */
export interface Dialect {
  name: 'mysql' | 'sqlite'
  /** Skips rows whose unique key is taken. MySQL also cuts bad values short in silence: check them first. */
  insertIgnore: Sql
  /** Locks the rows of a `SELECT`. A SQLite transaction is the only writer already. */
  forUpdate: Sql
  /** A table that is read through this index, whatever the planner's statistics say. */
  indexed(table: string, index: string): Sql
  /** What goes into an `IN (…)`, for a statement that runs often. */
  ids(ids: readonly number[]): Sql
  /** The rows in either of two disjoint ranges of one index, in the form that seeks to both. */
  either(select: (condition: Sql) => Sql, one: Sql, other: Sql): Sql
}

export const mysql: Dialect = {
  name: 'mysql',
  insertIgnore: raw('INSERT IGNORE INTO'),
  forUpdate: raw('FOR UPDATE'),
  indexed: (table, index) => raw(`${table} FORCE INDEX (${index})`),
  ids: (ids) => join(ids),
  either: (select, one, other) => select(sql`((${one}) OR (${other}))`),
}

export const sqlite: Dialect = {
  name: 'sqlite',
  insertIgnore: raw('INSERT OR IGNORE INTO'),
  forUpdate: empty,
  indexed: (table, index) => raw(`${table} INDEXED BY ${index}`),
  // Each length of a list would be a prepared statement of its own, with memory that V8 cannot see.
  ids: (ids) => sql`SELECT value FROM json_each(${JSON.stringify(ids)})`,
  // With OR, SQLite walks through all ties before a cursor. It merges a union's sides without sorting.
  either: (select, one, other) => sql`${select(one)} UNION ALL ${select(other)}`,
}
