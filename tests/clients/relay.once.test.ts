import { copyFileSync, writeFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { join } from 'node:path'
import relay from 'relay-runtime'
import { expect, it } from 'vitest'
import { startInstance, startShop } from '../support/shop.ts'
import { runTool } from './tools.ts'
import { post } from './wire.ts'

const COMPONENT = `
graphql\`
  query ShelfQuery($id: ID!) { brand(id: $id) { ...Shelf_brand } }
\`
graphql\`
  fragment Shelf_brand on Brand
  @argumentDefinitions(count: { type: "Int", defaultValue: 2 }, cursor: { type: "String" })
  @refetchable(queryName: "ShelfPaginationQuery") {
    products(sort: PRICE_ASC, first: $count, after: $cursor) @connection(key: "Shelf_products") {
      edges { node { name } }
    }
  }
\``

const CONFIG = {
  src: '.',
  schema: 'schema.graphql',
  language: 'javascript',
  eagerEsModules: false,
  persistConfig: { file: 'queries.json' },
}

it("pages by id through node(), with the queries that Relay's compiler persisted", async () => {
  const open = await startShop()
  const brand = await open.addBrand()
  for (const price of ['3', '1', '5', '2', '4'])
    await open.addProduct({ name: `No. ${price}`, price, brandId: brand.id })

  const file = (name) => join(open.env.DATA_DIR, name)
  copyFileSync('schema.graphql', file('schema.graphql'))
  writeFileSync(file('Shelf.js'), COMPONENT)
  writeFileSync(file('queries.json'), '{}')
  writeFileSync(file('relay.config.json'), JSON.stringify(CONFIG))
  await runTool('relay-compiler', [], open.env.DATA_DIR)
  const compiled = (name) => createRequire(import.meta.url)(file(`__generated__/${name}.graphql.js`))

  const shop = await startInstance({
    ...open.env,
    PERSISTED_QUERIES: file('queries.json'),
    PERSISTED_QUERIES_ONLY: 'true',
  })
  const network = relay.Network.create(async ({ id }, variables) =>
    JSON.parse((await post(shop, { doc_id: id, variables })).text),
  )
  const environment = new relay.Environment({ network })
  const fetchQuery = (name, variables) => relay.fetchQuery(environment, compiled(name), variables).toPromise()

  const first = await fetchQuery('ShelfQuery', { id: brand.id })
  const shelf = () =>
    environment.lookup(relay.getSelector(compiled('Shelf_brand'), first.brand)).data.products
  while (shelf().pageInfo.hasNextPage) {
    await fetchQuery('ShelfPaginationQuery', { id: brand.id, count: 2, cursor: shelf().pageInfo.endCursor })
  }
  expect(shelf().edges.map(({ node }) => node.name)).toEqual(['No. 1', 'No. 2', 'No. 3', 'No. 4', 'No. 5'])
})
