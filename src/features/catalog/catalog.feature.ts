import type { Feature } from '../../graphql/feature.ts'
import { BrandResolver, findBrand } from './brand.resolver.ts'
import { findProduct, ProductConnectionResolver, ProductResolver } from './product.resolver.ts'

export const catalog: Feature = {
  resolvers: [BrandResolver, ProductResolver, ProductConnectionResolver],
  nodes: { Brand: findBrand, Product: findProduct },
}
