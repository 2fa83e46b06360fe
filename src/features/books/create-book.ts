import { check } from '../../platform/input.ts'
import { Refusal } from '../../platform/refusal.ts'
import type { Shop } from '../../platform/shop.ts'
import { productIdsBySku } from '../catalog/add-products.ts'
import { addBooks } from './add-books.ts'
import { bookRules, skuOfBook } from './book.rules.ts'
import type { CreateBookInput } from './book.types.ts'
import { requireIsbn13 } from './isbn.ts'

export function createBook(shop: Shop, input: CreateBookInput): Promise<number> {
  const isbn13 = input.isbn ? requireIsbn13(input.isbn) : null
  const book = {
    ...check(bookRules, input),
    isbn13,
    price: shop.currency.parseOptional(input.price, 'price'),
  }
  const sku = skuOfBook(book)

  return shop.write(async (tx) => {
    const isKnown =
      (await productIdsBySku(tx, [sku])).size > 0 ||
      (isbn13 && (await tx.db.book.count({ where: { isbn13 } })) > 0)
    if (isKnown) {
      throw isbn13
        ? new Refusal('ALREADY_EXISTS', 'Another book has this ISBN.', ['isbn'])
        : new Refusal('ALREADY_EXISTS', 'Another book has this title, these authors and this year.', [
            'title',
          ])
    }
    const [id] = await addBooks(tx, [{ ...book, sku }])
    return id!
  })
}
