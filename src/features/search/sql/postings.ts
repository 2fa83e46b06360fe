import type { Queries } from '../../../platform/database/database.ts'
import { allConditions, join, sql, type Sql } from '../../../platform/database/sql.ts'
import type { Match } from '../search.ts'

export interface Posted {
  place: bigint
  terms: string[]
}

/** The places from `min` to `max`, both included. */
export interface PlaceScan {
  min: bigint
  max: bigint
  descending: boolean
  limit: number
}

/** A database's own map from each term to the places of its documents, in order. */
export interface Postings {
  /** Joins in the order written, whatever the planner's statistics say. */
  joinInOrder: Sql
  add(db: Queries, documents: Posted[]): Promise<void>
  /** Takes the documents exactly as they were added. */
  remove(db: Queries, documents: Posted[]): Promise<void>
  /** Gives a way to write the `SELECT` of a match's `place` column, for matches made of these terms. */
  selector(matches: Match[]): Promise<(match: Match, scan: PlaceScan) => Sql>
  /** Those of the terms that any document has. */
  known(terms: string[]): Promise<string[]>
  /** Makes reads faster after many writes, in short transactions, until it is done or `signal` aborts. */
  compact(signal?: AbortSignal): Promise<void>
}

export const packTerms = (terms: string[]): string => ` ${terms.join(' ')} `
export const unpackTerms = (packed: string): string[] => packed.trim().split(' ')

/** Whether the row of `search_documents` named `document` matches. */
export function documentMatches({ all, without }: Match): Sql {
  const has = (term: string): Sql => sql`INSTR(document.terms, ${packTerms([term])}) > 0`
  return allConditions([
    ...all.map((group) => sql`(${join(group.map(has), ' OR ')})`),
    without !== undefined && sql`NOT ${has(without)}`,
  ])
}
