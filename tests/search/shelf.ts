import { randomUUID } from 'node:crypto'
import { addBooks } from '../../src/features/books/add-books.ts'

/** Adds books as an import does, which can also give them a popularity. Returns their rows' ids. */
export function shelve(shop, books) {
  const batch = randomUUID()
  const drafts = books.map((book, n) => ({
    sku: `${batch}-${String(n).padStart(6, '0')}`,
    authors: [],
    stock: 1,
    ...(typeof book === 'string' ? { title: book } : book),
  }))
  return shop.inner.write((tx) => addBooks(tx, drafts))
}

export const BOOKS = `query ($query: String, $filter: BookFilter, $sort: BookSort = RELEVANCE, $first: Int, $after: String, $last: Int, $before: String) {
  books(query: $query, filter: $filter, sort: $sort, first: $first, after: $after, last: $last, before: $before) {
    nodes { id title } pageInfo { hasNextPage hasPreviousPage startCursor endCursor } totalCount } }`

export async function titles(shop, query, variables = {}) {
  return (await shop.stranger.get(BOOKS, { query, ...variables })).nodes.map(({ title }) => title)
}
