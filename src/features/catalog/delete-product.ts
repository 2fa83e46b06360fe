import type { Shop } from '../../platform/shop.ts'
import { productDeleted } from './catalog.events.ts'
import { recordChange } from './record-change.ts'
import { lockProduct } from './select-products.ts'

/** The row stays for the orders that name it, but lets go of its SKU and its brand. */
export function deleteProduct(shop: Shop, id: number): Promise<void> {
  return shop.write(async (tx) => {
    const product = await lockProduct(tx, id, 'id')
    await tx.db.product.updateMany({ where: { id }, data: { deleted: id, brandId: null } })
    recordChange(tx, product, null)
    tx.emit(productDeleted, id)
  })
}
