import { isDuplicate } from '../../platform/database/errors.ts'
import { check } from '../../platform/input.ts'
import { Refusal } from '../../platform/refusal.ts'
import type { Shop } from '../../platform/shop.ts'
import type { Transaction } from '../../platform/write.ts'
import type { Brand } from './brand.types.ts'
import { brandById, toBrand } from './catalog.loaders.ts'
import { brandRules, nameKey } from './catalog.rules.ts'
import { catalogTags } from './catalog.tags.ts'

export async function lockBrand(tx: Transaction, id: number, field: string): Promise<void> {
  const rows = await tx.db.$queryRaw<
    unknown[]
  >`SELECT id FROM brands WHERE id = ${id} ${tx.shop.dialect.forUpdate}`
  if (rows.length === 0) throw new Refusal('NOT_FOUND', 'No brand has this id.', [field])
}

export function createBrand(shop: Shop, input: { name: string }): Promise<Brand> {
  const data = namesOf(input)
  return shop.write(async (tx) => {
    tx.touch(catalogTags.brands)
    return toBrand(await tx.db.brand.create({ data }).catch(refuseTakenName))
  })
}

export function renameBrand(shop: Shop, id: number, input: { name: string }): Promise<Brand> {
  const data = namesOf(input)
  return shop.write(async (tx) => {
    await lockBrand(tx, id, 'id')
    const brand = toBrand(await tx.db.brand.update({ where: { id }, data }).catch(refuseTakenName))
    tx.touch(catalogTags.brand(id))
    tx.remember(brandById, id, brand)
    return brand
  })
}

export function deleteBrand(shop: Shop, id: number): Promise<void> {
  return shop.write(async (tx) => {
    await lockBrand(tx, id, 'id')
    if (await tx.db.product.findFirst({ where: { brandId: id }, select: { id: true } })) {
      throw new Refusal('IN_USE', 'The brand still has products.', ['id'])
    }
    await tx.db.brand.deleteMany({ where: { id } })
    tx.touch(catalogTags.brand(id), catalogTags.brands)
  })
}

function namesOf(input: { name: string }): { name: string; nameKey: string } {
  const { name } = check(brandRules, input)
  return { name, nameKey: nameKey(name) }
}

function refuseTakenName(error: unknown): never {
  throw isDuplicate(error) ? new Refusal('ALREADY_EXISTS', 'Another brand has this name.', ['name']) : error
}
