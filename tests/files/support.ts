import { randomUUID } from 'node:crypto'
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { Readable } from 'node:stream'
import { text } from 'node:stream/consumers'
import { exportCatalog } from '../../src/features/catalog-files/export-catalog.ts'
import { importCatalog } from '../../src/features/catalog-files/import-catalog.ts'
import { shelfgate } from '../support/shop.ts'

/** Imports through the command line. */
export function importFile(env, content, ...flags) {
  const file = join(env.DATA_DIR, `${randomUUID()}.csv`)
  writeFileSync(file, content)
  return shelfgate(['import', file, ...flags], env)
}

/** What the command calls, for tests with more cases than there is time to start processes for. */
export function importText(shop, content, options = {}) {
  return importCatalog(shop.inner, Readable.from([Buffer.from(content)]), { encoding: 'utf-8', ...options })
}

export function exportText(shop) {
  return text(exportCatalog(shop.inner))
}

export function allProducts(shop, fields, sort = 'LATEST') {
  return shop.stranger.all(
    `query ($after: String) { products(first: 100, after: $after, sort: ${sort}) {
      nodes { ${fields} } pageInfo { endCursor hasNextPage } } }`,
  )
}

/** Every product as a storefront sees it, by its SKU. */
export async function catalogOf(shop) {
  const products = await allProducts(
    shop,
    `sku name description imageUrl stock price { amount } brand { name }
    book { authors isbn13 publishedYear rating category { name parent { name } } }`,
  )
  return Object.fromEntries(
    products.map(({ sku, price, brand, ...rest }) => [
      sku,
      { ...rest, price: price?.amount, brand: brand?.name },
    ]),
  )
}
