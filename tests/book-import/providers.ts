// Stand-ins for the book providers, with the quirks that the real ones are known for. All books are invented.
import { setTimeout } from 'node:timers/promises'
import { withCheckDigit } from '../../src/features/books/isbn.ts'
import { startStandIn } from '../outbound/stand-in.ts'

export const KAKAO_KEY = 'a-key-that-must-stay-secret'

export const isbnOf = (n: number) => withCheckDigit(`9780${String(n).padStart(8, '0')}`)

/** A work as Open Library's search holds it, with its best-matching edition. */
export function work(n: number, fields = {}, edition = {}) {
  const printing = { key: `/books/OL${n}M`, isbn: [isbnOf(n)], publisher: [`Press ${n % 7}`], ...edition }
  const subject = [`Subject ${n % 5}`, 'Islands']
  const editions = { numFound: 3, docs: [printing] }
  return {
    key: `/works/OL${n}W`,
    title: `Book ${n}`,
    author_name: ['Mira Venn'],
    subject,
    editions,
    ...fields,
  }
}

export function kakaoBook(n: number, fields = {}) {
  const empty = { contents: '', thumbnail: '', status: '', translators: [] }
  const names = { title: `소금 과수원 ${n}`, authors: ['한여울'], publisher: `물새출판 ${n % 7}` }
  const prices = { price: 15000, sale_price: 13500 }
  return {
    ...empty,
    ...names,
    ...prices,
    isbn: ` ${isbnOf(n)}`,
    datetime: '2020-01-01T00:00:00.000+09:00',
    ...fields,
  }
}

const DEFAULT_FIELDS = 'key,title,author_name,first_publish_year,cover_i'

/** Only the fields that were asked for. */
function project(found, parameters: URLSearchParams) {
  const fields = (parameters.get('fields') ?? DEFAULT_FIELDS).split(',')
  const pick = (record, prefix = '') =>
    record && Object.fromEntries(Object.entries(record).filter(([name]) => fields.includes(prefix + name)))
  return found.slice(0, Number(parameters.get('limit') ?? 100)).map((record) => {
    const doc = pick(record)
    if (doc?.editions) doc.editions = { docs: doc.editions.docs.map((edition) => pick(edition, 'editions.')) }
    return doc
  })
}

/** One server for both providers. Tests fill `shelf`, and may answer first through `shelf.intercept`. */
export async function startProviders({ delayMs = 0 } = {}) {
  const shelf = {
    works: (() => []) as (query: string) => unknown[],
    trending: [],
    /** By path, without ".json". An edition is at /books/ISBN. */
    records: {},
    kakao: (() => []) as (query: string) => unknown[],
    intercept: (() => false) as (request, response) => unknown,
  }

  function answer({ pathname, searchParams }: URL, authorization?: string): [number, unknown] {
    const path = pathname.replace(/\.json$/, '')
    if (path === '/v3/search/book') return kakaoSearch(searchParams, authorization)
    if (path === '/trending/daily') return [200, { works: project(shelf.trending, searchParams) }]
    if (path === '/search') {
      const q = searchParams.get('q')
      if (q !== null && (q.length < 3 || q === 'the')) return [422, { detail: 'Query too short' }]
      const found = shelf.works(q ?? searchParams.get('title')!)
      return [200, { numFound: found.length, docs: project(found, searchParams) }]
    }
    const edition = path.replace(/^\/isbn/, '/books')
    if (!shelf.records[edition]) return [404, '<html>Not found</html>']
    return edition === path ? [200, shelf.records[path]] : [302, `${edition}.json`]
  }

  function kakaoSearch(parameters: URLSearchParams, authorization?: string): [number, unknown] {
    if (authorization !== `KakaoAK ${KAKAO_KEY}`) {
      return [401, { errorType: 'AccessDeniedError', message: `wrong appKey(${authorization}) format` }]
    }
    const [page, size] = [Number(parameters.get('page') ?? 1), Number(parameters.get('size') ?? 10)]
    if (page > 50 || size > 50) return [400, { errorType: 'InvalidArgument', message: 'more than max' }]
    const found = shelf.kakao(parameters.get('query')!)
    const meta = {
      total_count: found.length,
      pageable_count: found.length,
      is_end: page * size >= found.length,
    }
    return [200, { meta, documents: found.slice((page - 1) * size, page * size) }]
  }

  const server = await startStandIn(async (request, response) => {
    await setTimeout(delayMs)
    if (shelf.intercept(request, response)) return
    const [status, body] = answer(new URL(request.url!, server.url), request.headers.authorization)
    response.writeHead(status, status === 302 ? { location: body as string } : {})
    response.end(typeof body === 'string' ? body : JSON.stringify(body))
  })
  const settings = {
    OPEN_LIBRARY_URL: server.url,
    OPEN_LIBRARY_CONTACT: 'ops@shop.example',
    KAKAO_URL: server.url,
    KAKAO_API_KEY: KAKAO_KEY,
  }
  return { ...server, shelf, settings }
}
