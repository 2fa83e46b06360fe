import { localId } from '../../graphql/relay/global-id.ts'
import { check } from '../../platform/input.ts'
import type { Shop } from '../../platform/shop.ts'
import type { Transaction } from '../../platform/write.ts'
import type { ProductDraft } from './add-products.ts'
import { productSaved } from './catalog.events.ts'
import { productRules } from './catalog.rules.ts'
import { lockBrand } from './edit-brands.ts'
import { timeOfEdit } from './edit-products.ts'
import type { UpdateProductInput } from './product.inputs.ts'
import type { Product } from './product.types.ts'
import { recordChange } from './record-change.ts'
import { lockProduct } from './select-products.ts'

const editRules = productRules.pick({ name: true, description: true, imageUrl: true }).partial()

export function updateProduct(shop: Shop, input: UpdateProductInput): Promise<Product> {
  const id = localId('Product', input.id, 'id')
  const edit = {
    ...check(editRules, input),
    price: shop.currency.parseOptional(input.price, 'price'),
    brandId: localId('Brand', input.brandId, 'brandId'),
  }
  return shop.write(async (tx) => {
    if (edit.brandId) await lockBrand(tx, edit.brandId, 'brandId')
    return editProduct(tx, await lockProduct(tx, id, 'id'), edit)
  })
}

/** Edits a product that the transaction has locked. What is undefined in `edit` stays; unlike in a bulk, null clears. */
export async function editProduct(
  tx: Transaction,
  before: Product,
  edit: Partial<Omit<ProductDraft, 'sku' | 'stock'>>,
): Promise<Product> {
  const updatedAt = timeOfEdit(tx, before)
  await tx.db.product.updateMany({ where: { id: before.rowId }, data: { ...edit, updatedAt } })
  const after = await lockProduct(tx, before.rowId, 'id')
  recordChange(tx, before, after)
  tx.emit(productSaved, after.rowId)
  return after
}
