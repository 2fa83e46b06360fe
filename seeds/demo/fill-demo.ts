import { addBooks } from '../../src/features/books/add-books.ts'
import { withCheckDigit } from '../../src/features/books/isbn.ts'
import { addProducts } from '../../src/features/catalog/add-products.ts'
import { findOrCreateBrands } from '../../src/features/catalog/find-or-create.ts'
import type { Shop } from '../../src/platform/shop.ts'
import type { Transaction } from '../../src/platform/write.ts'
import { Dice } from '../large/dice.ts'
import { booksByPublisher } from './books.ts'
import { goodsByBrand } from './goods.ts'
import { addDemoHistory } from './history.ts'
import { addDemoOffers } from './offers.ts'

const EDITS_SPAN_MS = 90 * 86_400_000

/** Stocks an empty shop, and gives it a past that ends now. */
export async function fillDemo(shop: Shop, memberId: string): Promise<void> {
  await shop.write(async (tx) => {
    const dice = new Dice(1)
    await addGoods(tx, dice)
    await addDemoBooks(tx, dice)
  })
  await addDemoOffers(shop, memberId)
  await addDemoHistory(shop)
}

async function addGoods(tx: Transaction, dice: Dice): Promise<void> {
  const brandIds = await findOrCreateBrands(tx, Object.keys(goodsByBrand))
  const drafts = Object.entries(goodsByBrand).flatMap(([brand, goods]) =>
    goods.map(([sku, name, price, stock, description]) => ({
      sku,
      name,
      description,
      stock,
      price: tx.shop.currency.parseOptional(price),
      brandId: brandIds.get(brand),
      updatedAt: tx.now - dice.below(EDITS_SPAN_MS),
    })),
  )
  await addProducts(tx, drafts)
}

async function addDemoBooks(tx: Transaction, dice: Dice): Promise<void> {
  const drafts = Object.entries(booksByPublisher).flatMap(([publisher, books], shelf) =>
    books.map(([title, author, publishedYear, category, rating, price, stock, description], place) => {
      // 979-0 is set aside for sheet music, so no real book has one of these numbers.
      const isbn13 = withCheckDigit(String(979_010_000_001 + shelf * 100 + place))
      return {
        sku: isbn13,
        isbn13,
        title,
        authors: [author],
        publisher,
        publishedYear,
        categoryPath: category.split(' > '),
        rating,
        popularity: stock * 10,
        description,
        stock,
        price: tx.shop.currency.parseOptional(price),
        updatedAt: tx.now - dice.below(EDITS_SPAN_MS),
      }
    }),
  )
  await addBooks(tx, drafts)
}
