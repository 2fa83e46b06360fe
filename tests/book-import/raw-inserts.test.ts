// Prisma's types do not check a raw insert, and INSERT IGNORE turns MySQL's complaints into silence.
import { readdirSync, readFileSync } from 'node:fs'
import { describe, expect, it } from 'vitest'
import { Prisma } from '../../src/generated/mysql/client.ts'
import { answer, item, rss } from '../blogs/blog-host.ts'
import { blogHost, postsOf } from '../blogs/support.ts'
import { isbnOf, kakaoBook, work } from './providers.ts'
import { bookByIsbn, detailsLeft, importBooks, PATIENTLY, shopWithProviders } from './support.ts'

/** For each table, the columns that its raw insert may leave to the database on purpose. */
const LEFT_OUT = {
  products: ['id', 'like_count', 'deleted'],
  books: ['page_count', 'weight_grams', 'dimensions'],
  brands: ['id'],
  categories: ['id'],
  chapters: [],
  blogs: ['id'],
  posts: ['id'],
}
const TABLES = Object.keys(LEFT_OUT)

const root = new URL('../../', import.meta.url)
const filesIn = (folder, ending) =>
  readdirSync(new URL(folder, root), { recursive: true })
    .filter((file) => file.endsWith(ending) && !file.startsWith('generated'))
    .map((file) => ({
      path: `${folder}/${file}`,
      text: readFileSync(new URL(`${folder}/${file}`, root), 'utf8'),
    }))

/** From the schema's own text, so that a new column counts before any client is generated. */
function columnsOf(table) {
  const models = filesIn('prisma/schema', '.prisma').flatMap(({ text }) => text.split(/^model /m))
  const fields = models.find((model) => model.includes(`@@map("${table}")`)).matchAll(/^ +(\w+) +(\w+)(.*)/gm)
  return [...fields]
    .filter(([, , type]) => !(type in Prisma.ModelName))
    .map(([, name, , rest]) => /@map\("(\w+)"\)/.exec(rest)?.[1] ?? name)
}

/** Three bytes a character, so that a column too short in either bytes or characters would show. */
const text = (length) => '책'.repeat(length)
const address = (length) => 'https://books.example/'.padEnd(length, 'x')

/** Imports a book and subscribes to a blog whose every value is `over` past its limit. */
async function fillEveryTable(over) {
  const inserts = []
  const observeStatement = (statement, run) => {
    const [, table, columns] = /^\s*INSERT [A-Z ]*INTO (\w+) \((.*?)\)/.exec(statement.sql) ?? []
    if (TABLES.includes(table)) inserts.push({ table, columns: columns.split(', ') })
    return run()
  }
  const host = await blogHost()
  const { shop, shelf } = await shopWithProviders(
    { OUTBOUND_ALLOW: host.host, CURRENCY: 'KRW' },
    { observeStatement },
  )
  const name = text(255 + over)
  const price = Number.MAX_SAFE_INTEGER + over
  const book = { contents: text(65_535 + over), thumbnail: address(2048 + over), price, sale_price: -1 }
  shelf.kakao = () => [kakaoBook(1, { title: text(1000 + over) }), kakaoBook(2, { ...book, publisher: name })]
  shelf.works = () => [work(3, { subject: [name], author_name: [name], first_publish_year: 9999 + over })]
  shelf.records[`/books/${isbnOf(3)}`] = {
    title: 'Book 3',
    number_of_pages: 1_000_000 + over,
    physical_dimensions: name,
    table_of_contents: [text(1000 + over), 'Index'],
  }
  await importBooks(shop, { provider: 'KAKAO' })
  await importBooks(shop)
  await expect.poll(() => detailsLeft(shop), PATIENTLY).toBe(0)

  const post = item(1, {
    title: text(1000 + over),
    link: address(2048 + over),
    guid: 1,
    description: text(70_000),
  })
  host.pages['/feed'] = answer(
    200,
    { etag: 'e'.repeat(1000 + over) },
    rss([post], { title: text(1000 + over) }),
  )
  await shop.create('subscribeBlog', { url: `${host.url}/feed` }, 'blog { id }')
  const books = await Promise.all([1, 2, 3].map((n) => bookByIsbn(shop, isbnOf(n))))
  return { shop, inserts, books, post: (await postsOf(shop))[0], blog: await shop.inner.db.blog.findFirst() }
}

describe('raw inserts', () => {
  it('name every column of the schema, and store the largest values whole', async () => {
    const { inserts, books, post, blog } = await fillEveryTable(0)
    expect(new Set(inserts.map(({ table }) => table))).toEqual(new Set(TABLES))
    for (const { table, columns } of inserts) {
      expect(new Set([...columns, ...LEFT_OUT[table]]), table).toEqual(new Set(columnsOf(table)))
    }

    const name = text(255)
    const price = { amount: String(Number.MAX_SAFE_INTEGER) }
    expect(books).toMatchObject([
      { title: text(1000) },
      { product: { description: text(65_535), imageUrl: address(2048), price, brand: { name } } },
      { category: { name }, authors: [name], publishedYear: 9999, pageCount: 1_000_000, dimensions: name },
    ])
    expect(books[2].chapters.map(({ title }) => title)).toEqual([text(1000), 'Index'])
    expect(post).toMatchObject({ title: text(1000), url: address(2048), contentHtml: text(70_000) })
    expect(blog).toMatchObject({ title: text(1000), etag: 'e'.repeat(1000) })
  })

  it('are given no value that is too large, for the database to cut short in silence', async () => {
    const { books, post, blog } = await fillEveryTable(1)
    expect(books).toMatchObject([
      null,
      { product: { description: null, imageUrl: null, price: null, brand: null } },
      { category: null, authors: [], publishedYear: null, pageCount: null, dimensions: null },
    ])
    expect(books[2].chapters).toEqual([{ position: 1, title: 'Index' }])
    expect(post).toMatchObject({ title: text(1000), url: null })
    expect(blog).toMatchObject({ title: text(1000), etag: null })
  })

  it('into these tables stand only in the files that the tests above run', () => {
    const insert = new RegExp(
      `(insertNew\\(\\s*tx,|findOrCreate\\(\\s*tx,|insertIgnore}|INTO)\\s+'?(${TABLES.join('|')})\\b`,
    )
    const files = [...filesIn('src', '.ts'), ...filesIn('seeds', '.ts')].filter(({ text }) =>
      insert.test(text),
    )
    expect(files.map(({ path }) => path.replace('src/features/', '')).sort()).toEqual([
      'blogs/save-posts.ts',
      'blogs/subscribe-blog.ts',
      'books/add-books.ts',
      'books/fill-details.ts',
      'books/find-or-create-categories.ts',
      'catalog/add-products.ts',
      'catalog/find-or-create.ts',
    ])
  })
})
