import { existsSync, writeFileSync } from 'node:fs'

const markOf = (file: string): string => `${file}.moved`

export function markMoved(file: string): void {
  writeFileSync(markOf(file), 'This shop has moved to MySQL. Delete this file to use SQLite again.\n', {
    flush: true,
  })
}

/** Orders taken on the file that a shop has left would be missing from the shop. */
export function refuseMoved(file: string): void {
  if (!existsSync(markOf(file))) return
  throw new Error(
    `DATABASE_URL: missing, but this shop has moved to MySQL. To go back to SQLite as it was then, delete ${markOf(file)}.`,
  )
}
