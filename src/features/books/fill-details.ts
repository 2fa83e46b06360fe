import { insertNew } from '../../platform/database/insert-new.ts'
import type { Transaction } from '../../platform/write.ts'
import type { Product } from '../catalog/product.types.ts'
import { lockProducts } from '../catalog/select-products.ts'
import { editProduct } from '../catalog/update-product.ts'
import { bookTag } from './book.loaders.ts'

/** Checked values, each of which may be unknown. */
export interface BookDetails {
  pageCount?: number
  weightGrams?: number
  dimensions?: string
  chapters?: string[]
  description?: string
  imageUrl?: string
}

/**
 * Gives a book the details that it lacks. A description that is still the one in `asAdded` is replaced,
 * as a search gives only its opening. Whatever has been edited since then stays.
 */
export async function fillDetails(
  tx: Transaction,
  asAdded: { id: number } & Pick<Product, 'description' | 'imageUrl'>,
  { pageCount, weightGrams, dimensions, chapters = [], description, imageUrl }: BookDetails,
): Promise<void> {
  const { id } = asAdded
  const product = (await lockProducts(tx, [id])).get(id)
  if (!product) return

  await tx.db.$executeRaw`
    UPDATE books SET page_count = COALESCE(page_count, ${pageCount ?? null}),
      weight_grams = COALESCE(weight_grams, ${weightGrams ?? null}),
      dimensions = COALESCE(dimensions, ${dimensions ?? null})
    WHERE product_id = ${id}`
  if (chapters.length > 0 && (await tx.db.chapter.count({ where: { productId: id } })) === 0) {
    const rows = chapters.map((title, index) => ({ product_id: id, position: index + 1, title }))
    await insertNew(tx, 'chapters', rows)
  }
  tx.touch(bookTag(id))

  const edit = {
    description: product.description === asAdded.description ? description : undefined,
    imageUrl: product.imageUrl === null && asAdded.imageUrl === null ? imageUrl : undefined,
  }
  if (edit.description ?? edit.imageUrl) await editProduct(tx, product, edit)
}
