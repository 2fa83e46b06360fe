import { localId } from '../../graphql/relay/global-id.ts'
import { check } from '../../platform/input.ts'
import { Refusal } from '../../platform/refusal.ts'
import type { Shop } from '../../platform/shop.ts'
import { addProducts, productIdsBySku } from './add-products.ts'
import { productRules } from './catalog.rules.ts'
import { lockBrand } from './edit-brands.ts'
import type { CreateProductInput } from './product.inputs.ts'
import type { Product } from './product.types.ts'
import { lockProduct } from './select-products.ts'

export function createProduct(shop: Shop, input: CreateProductInput): Promise<Product> {
  const draft = {
    ...check(productRules, input),
    price: shop.currency.parseOptional(input.price, 'price'),
    brandId: localId('Brand', input.brandId, 'brandId'),
  }
  return shop.write(async (tx) => {
    if (draft.brandId) await lockBrand(tx, draft.brandId, 'brandId')
    if ((await productIdsBySku(tx, [draft.sku])).size > 0) {
      throw new Refusal('ALREADY_EXISTS', 'Another product has this SKU.', ['sku'])
    }
    const [id] = await addProducts(tx, [draft])
    return lockProduct(tx, id!, 'sku')
  })
}
