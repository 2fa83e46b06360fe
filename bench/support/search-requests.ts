import { Dice } from '../../seeds/large/dice.ts'
import { titleWords } from '../../seeds/large/vocabulary.ts'
import { encodeCursor } from '../../src/graphql/relay/cursor.ts'
import type { Request } from './load.ts'

const BOOKS = `query ($query: String, $filter: BookFilter, $sort: BookSort!, $after: String) {
  books(query: $query, filter: $filter, sort: $sort, first: 20, after: $after) {
    nodes { id title authors } pageInfo { hasNextPage } } }`

const dice = new Dice(5)
let serial = 0

/** Each has its own cursor, which stands before the first result, so that no cache of pages can answer it. */
export function booksRequest({ query, filter, sort = 'RELEVANCE' }): Request {
  const key = sort === 'RELEVANCE' || sort === 'PRICE_ASC' ? -++serial : 1e12 + ++serial
  const after = encodeCursor(`Book.${sort}`, { key: BigInt(key), id: 1 })
  return { body: { query: BOOKS, variables: { query, filter, sort, after } } }
}

const { english, korean } = titleWords
const anyLanguage = () => (dice.chance(0.4) ? korean : english)
const common = (words = anyLanguage()) => words[dice.below(50)]
const rare = (words = anyLanguage()) => words[words.length - 1 - dice.below(words.length / 2)]
/** Each as often as it stands in titles. */
const twoWords = (words = anyLanguage()) => `${dice.pickSkewed(words)} ${dice.pickSkewed(words)}`
const filter = () => ({ maxPrice: String(10 + dice.below(20)), fromYear: 2000 + dice.below(20) })
const sort = () => dice.pick(['NEWEST', 'PRICE_ASC'])

export const englishKinds = {
  rare: () => ({ query: rare(english) }),
  common: () => ({ query: common(english) }),
}

export const usualKinds = {
  'Rare word': () => ({ query: rare() }),
  'Common word': () => ({ query: common() }),
  'Two words': () => ({ query: twoWords() }),
  'Rare word, filter': () => ({ query: rare(), filter: filter() }),
  'Common word, filter': () => ({ query: common(), filter: filter() }),
  'Two words, filter': () => ({ query: twoWords(), filter: filter() }),
  'Rare word, other sort': () => ({ query: rare(), sort: sort() }),
  'Common word, other sort': () => ({ query: common(), sort: sort() }),
  'Two words, other sort': () => ({ query: twoWords(), sort: sort() }),
}

export const allKinds = {
  ...usualKinds,
  'Common words of two scripts': () => ({ query: `${common(english)} ${common(korean)}` }),
  'Common words that never meet': () => ({ query: 'hardback paperback' }),
  'Common word, sold out': () => ({ query: common(), filter: { inStock: false } }),
  'Filter that matches almost nothing': () => ({
    query: common(),
    filter: dice.chance(0.5) ? { minPrice: '500' } : { toYear: 1901, minRating: 5 },
  }),
}

export function mixOf(kinds, count: number): Request[] {
  const makers = Object.values(kinds)
  return Array.from({ length: count }, (_, n) => booksRequest(makers[n % makers.length]()))
}

/** Beginnings of titles, from one letter to two words, and none twice. */
export function suggestionRequests(count: number): Request[] {
  const prefixes = new Set<string>()
  while (prefixes.size < count)
    prefixes.add(
      twoWords()
        .slice(0, 1 + dice.below(10))
        .trim(),
    )
  const query = 'query ($prefix: String!) { suggestions(prefix: $prefix) { text } }'
  return [...prefixes].map((prefix) => ({ body: { query, variables: { prefix } } }))
}

export function detailRequests(count: number): Request[] {
  const query = `query ($id: ID!) { product(id: $id) {
    id sku name description imageUrl price { amount currencyCode } stock likeCount brand { name } } }`
  return Array.from({ length: count }, (_, n) => ({
    body: { query, variables: { id: Buffer.from(`Product:${1 + n * 97}`).toString('base64url') } },
  }))
}
