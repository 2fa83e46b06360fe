import { scoped } from '../support/cleanup.ts'
import { isWanted } from '../support/options.ts'
import { addStockIndex, booksOnMariadb, booksOnSqlite, LARGE, SMALL, withOpenSearch } from '../support/search-data.ts'

export async function prepare() {
  if (isWanted('growth sqlite')) await scoped(() => booksOnSqlite(LARGE))
  if (isWanted('mariadb')) await scoped(booksOnMariadb)
  if (isWanted('stock outage')) await scoped(async () => addStockIndex((await withOpenSearch(await booksOnSqlite(SMALL))).env))
  if (isWanted('growth opensearch')) await scoped(async () => withOpenSearch(await booksOnSqlite(LARGE)))
}
