import { randomUUID } from 'node:crypto'
import { isObjectType } from 'graphql'
import { describe, expect, it } from 'vitest'
import { gatewaySchema } from '../src/app.ts'
import { globalId } from '../src/graphql/relay/global-id.ts'
import { item, rss } from './blogs/blog-host.ts'
import { blogHost } from './blogs/support.ts'
import { isbnOf, work } from './book-import/providers.ts'
import { providers } from './book-import/support.ts'
import { mutationOf } from './soak/mutation.ts'
import { startShop } from './support/shop.ts'

const VIEWERS = ['stranger', 'other', 'owner', 'staff']

// What each of them gets: the answer's first value, or a refusal together with no value.
const SOME = expect.any(String)
const refused = (code) => ({ code, value: null })
const [SIGN_IN, FORBIDDEN] = [refused('UNAUTHENTICATED'), refused('FORBIDDEN')]
const PUBLIC = [SOME, SOME, SOME, SOME]
const MEMBERS = [SIGN_IN, SOME, SOME, SOME]
const OWNER = [SIGN_IN, null, SOME, SOME]
const OWNER_SILENTLY = [null, null, SOME, SOME]
const STAFF = [SIGN_IN, FORBIDDEN, FORBIDDEN, SOME]

const NODES = {
  Blog: PUBLIC,
  Book: PUBLIC,
  Brand: PUBLIC,
  Category: PUBLIC,
  Member: OWNER_SILENTLY,
  Order: OWNER,
  Post: PUBLIC,
  Product: PUBLIC,
  Promotion: PUBLIC,
  PromotionEntry: OWNER,
  Reward: PUBLIC,
}

/** A type's name after `$` stands for the id of the one in the shop, which belongs to the owner if to anyone. */
const QUERIES = {
  'Query.bestsellers': [PUBLIC, 'bestsellers { entries { product { id } } }'],
  'Query.blogs': [PUBLIC, 'blogs { nodes { id } }'],
  'Query.book': [PUBLIC, 'book(id: $Book) { id }'],
  'Query.bookByIsbn': [PUBLIC, `bookByIsbn(isbn: "${isbnOf(1)}") { id }`],
  'Query.books': [PUBLIC, 'books(query: "salt") { nodes { id } }'],
  'Query.brand': [PUBLIC, 'brand(id: $Brand) { id }'],
  'Query.brands': [PUBLIC, 'brands { nodes { id } }'],
  'Query.categories': [PUBLIC, 'categories { id }'],
  'Query.failedJobs': [STAFF, 'failedJobs { nodes { error } }'],
  'Query.node': [PUBLIC, 'node(id: $Product) { id }'],
  'Query.nodes': [PUBLIC, 'nodes(ids: [$Product]) { id }'],
  'Query.order': [OWNER, 'order(id: $Order) { id }'],
  'Query.orders': [STAFF, 'orders { nodes { id } }'],
  'Query.posts': [PUBLIC, 'posts { nodes { id } }'],
  'Query.product': [PUBLIC, 'product(id: $Product) { id }'],
  'Query.productBySku': [PUBLIC, 'productBySku(sku: "mug") { id }'],
  'Query.products': [PUBLIC, 'products { nodes { id } }'],
  'Query.promotion': [PUBLIC, 'promotion(id: $Promotion) { id }'],
  'Query.promotions': [PUBLIC, 'promotions { nodes { id } }'],
  'Query.suggestions': [PUBLIC, 'suggestions(prefix: "salt") { text }'],
  'Query.trendingProducts': [PUBLIC, 'trendingProducts { product { id } }'],
  'Query.viewer': [[null, 'other', 'owner', 'staff'], 'viewer { subject }'],

  'Blog.lastError': [STAFF, 'node(id: $Blog) { ... on Blog { lastError } }'],
  'Member.likedProducts': [
    OWNER_SILENTLY,
    'node(id: $Member) { ... on Member { likedProducts { nodes { id } } } }',
  ],
  'Member.orders': [OWNER_SILENTLY, 'node(id: $Member) { ... on Member { orders { nodes { id } } } }'],
  'Member.promotionEntries': [
    OWNER_SILENTLY,
    'node(id: $Member) { ... on Member { promotionEntries { nodes { id } } } }',
  ],
  'Member.subject': [[null, null, 'owner', 'owner'], 'node(id: $Member) { ... on Member { subject } }'],
  'Product.viewerHasLiked': [[false, false, true, false], 'product(id: $Product) { viewerHasLiked }'],
  'Promotion.viewerEntryToday': [
    [null, null, SOME, null],
    'promotion(id: $Promotion) { viewerEntryToday { id } }',
  ],
  'Promotion.winners': [STAFF, 'promotion(id: $Promotion) { winners { nodes { id } } }'],
}

const idOf = async (made) => ({ id: (await made).id })

/** What each returns, and a fresh input. Staff come last, so they would find what a refused call had done. */
const MUTATIONS = {
  adjustStock: [
    STAFF,
    'product { id }',
    async (shop) => ({ productId: (await shop.addProduct()).id, delta: -10 }),
  ],
  cancelOrder: [[SIGN_IN, refused('NOT_FOUND'), SOME, SOME], 'order { id }', (shop) => idOf(shop.addOrder())],
  createBook: [STAFF, 'book { id }', () => ({ title: randomUUID(), authors: [] })],
  createBrand: [STAFF, 'brand { id }', () => ({ name: randomUUID() })],
  createProduct: [STAFF, 'product { id }', () => ({ sku: randomUUID(), name: 'Jug' })],
  createPromotion: [STAFF, 'promotion { id }', () => DRAW],
  deleteBrand: [STAFF, 'deletedId', (shop) => idOf(shop.addBrand())],
  deleteProduct: [STAFF, 'deletedId', (shop) => idOf(shop.addProduct())],
  enterPromotion: [MEMBERS, 'entry { id }', async (shop) => ({ promotionId: (await shop.addDraw()).id })],
  fulfillOrder: [STAFF, 'order { id }', (shop) => idOf(shop.addPaidOrder())],
  importBooks: [STAFF, 'books { id }', () => ({ query: 'salt' })],
  likeProduct: [MEMBERS, 'product { id }', ({ ids }) => ({ productId: ids.Product })],
  markOrderPaid: [STAFF, 'order { id }', async (shop) => paymentOf(await shop.addOrder())],
  placeOrder: [MEMBERS, 'order { id }', ({ ids }) => cartOf(ids.Product)],
  refreshBlog: [STAFF, 'blog { id }', (shop) => idOf(shop.addBlog())],
  retryJob: [STAFF, 'retriedId', (shop) => idOf(shop.addFailedJob())],
  subscribeBlog: [STAFF, 'blog { id }', (shop) => ({ url: shop.addFeed() })],
  unlikeProduct: [MEMBERS, 'product { id }', ({ ids }) => ({ productId: ids.Product })],
  unsubscribeBlog: [STAFF, 'deletedId', (shop) => idOf(shop.addBlog())],
  updateBrand: [STAFF, 'brand { id }', ({ ids }) => ({ id: ids.Brand, name: randomUUID() })],
  updateProduct: [STAFF, 'product { id }', ({ ids }) => ({ id: ids.Product, name: randomUUID() })],
}

const DRAW = {
  title: 'Spring draw',
  startsAt: '2020-01-01T00:00:00Z',
  endsAt: '2120-01-01T00:00:00Z',
  winProbability: 1,
  rewards: [{ name: 'Tote bag', quantity: 5 }],
}
const cartOf = (productId) => ({ idempotencyKey: randomUUID(), lines: [{ productId, quantity: 1 }] })
const paymentOf = ({ id }) => ({ id, paymentReference: id, amount: '10' })

/** A shop with one of everything, on a clock that stands still. */
async function furnishedShop() {
  const [host, { shelf, settings }] = [await blogHost(), await providers()]
  shelf.works = () => [work(2)]
  const now = Date.now()
  const shop = await startShop({ ...settings, OUTBOUND_ALLOW: host.host }, { now: () => now })
  const [owner, other] = [shop.member('owner'), shop.member('other')]
  const product = await shop.addProduct({ sku: 'mug', stock: 100 })

  const add = {
    addOrder: async () => (await owner.mutate('placeOrder', cartOf(product.id), 'order { id }')).order,
    addPaidOrder: async () => shop.create('markOrderPaid', paymentOf(await add.addOrder()), 'order { id }'),
    addDraw: () => shop.create('createPromotion', DRAW, 'promotion { id rewards { id } }'),
    addBlog: () =>
      shop.create('subscribeBlog', { url: add.addFeed() }, 'blog { id feedUrl posts { nodes { id } } }'),
    addFeed() {
      const path = `/${randomUUID()}`
      host.pages[path] = rss([item(1)])
      return host.url + path
    },
    async addFailedJob() {
      const data = { name: 'retired', payload: '{}', failedAt: now, lastError: 'It failed.' }
      return { id: globalId('FailedJob', Number((await shop.inner.db.job.create({ data })).id)) }
    },
  }

  const salt = { title: 'Salt', authors: [], isbn: isbnOf(1), categoryPath: ['Fiction'] }
  const book = await shop.create('createBook', salt, 'book { id category { id } }')
  const [draw, blog] = [await add.addDraw(), await add.addBlog()]
  delete host.pages[new URL(blog.feedUrl).pathname]
  await shop.staff.mutate('refreshBlog', { id: blog.id })
  await owner.mutate('likeProduct', { productId: product.id })
  await add.addFailedJob()
  const ids = {
    Blog: blog.id,
    Book: book.id,
    Brand: (await shop.addBrand()).id,
    Category: book.category.id,
    Member: (await owner.get('{ viewer { id } }')).id,
    Order: (await add.addOrder()).id,
    Post: blog.posts.nodes[0].id,
    Product: product.id,
    Promotion: draw.id,
    PromotionEntry: (await owner.mutate('enterPromotion', { promotionId: draw.id }, 'entry { id }')).entry.id,
    Reward: draw.rewards[0].id,
  }
  return Object.assign(shop, add, { owner, other, ids })
}

const firstValue = (value) =>
  value && typeof value === 'object' ? firstValue(Object.values(value)[0]) : (value ?? null)

function outcomeOf({ data, errors }) {
  const code = errors?.[0].extensions.code ?? Object.values(data)[0]?.userErrors?.[0]?.code
  return code ? { code, value: firstValue(data) } : firstValue(data)
}

async function sendByGet({ url, token }, query) {
  const headers = { 'content-type': 'application/json', ...(token && { authorization: `Bearer ${token}` }) }
  return (await fetch(`${url}?${new URLSearchParams({ query })}`, { headers })).json()
}

async function expectAccess(shop, name, expected, send) {
  const outcomes = []
  for (const viewer of VIEWERS) outcomes.push(outcomeOf(await send(shop[viewer])))
  expect.soft(outcomes, `${name} for ${VIEWERS.join(', ')}`).toEqual(expected)
}

describe('access', () => {
  it('has a row for every root field, every field that depends on the viewer and every Node type', () => {
    const schema = gatewaySchema()
    const isGuarded = (type, { name, description }) =>
      ['Query', 'Mutation'].includes(type.name) ||
      (type.name === 'Member' && name !== 'id') ||
      /^viewer/.test(name) ||
      /(Staff|Members) only/.test(description)
    const guarded = Object.values(schema.getTypeMap())
      .filter(isObjectType)
      .flatMap((type) =>
        Object.values(type.getFields()).flatMap((field) =>
          isGuarded(type, field) ? `${type}.${field.name}` : [],
        ),
      )
    const rows = [...Object.keys(QUERIES), ...Object.keys(MUTATIONS).map((name) => `Mutation.${name}`)]
    expect(rows.sort()).toEqual(guarded.sort())
    expect(Object.keys(NODES).sort()).toEqual(
      schema.getPossibleTypes(schema.getType('Node')).map(String).sort(),
    )
  })

  it("gives each viewer their own answer, also when the others' are cached", async () => {
    const shop = await furnishedShop()
    const byId = Object.entries(NODES).flatMap(([type, expected]) => [
      [expected, `node(id: $${type}) { id }`],
      [expected, `nodes(ids: [$${type}]) { id }`],
    ])
    for (const [expected, selection] of [...Object.values(QUERIES), ...byId]) {
      const query = `{ ${selection.replace(/\$(\w+)/, (_, type) => `"${shop.ids[type]}"`)} }`
      const [get, post] = [(client) => sendByGet(client, query), (client) => client.send(query)]
      // A POST's answer is cached only from its second sighting.
      for (const send of [get, get, post, post, post]) await expectAccess(shop, selection, expected, send)
    }
  })

  it('runs a mutation only for those who may', async () => {
    const shop = await furnishedShop()
    for (const [name, [expected, fields, inputFor]] of [
      ...Object.entries(MUTATIONS),
      ...Object.entries(MUTATIONS),
    ]) {
      const { query, variables } = mutationOf(name, await inputFor(shop), fields)
      await expectAccess(shop, name, expected, (client) => client.send(query, variables))
    }
  })
})
