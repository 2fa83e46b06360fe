import type { Transaction } from '../../platform/write.ts'
import { addBookRows } from '../books/add-books.ts'
import { editBooks } from '../books/edit-books.ts'
import { addProducts } from '../catalog/add-products.ts'
import { editProducts, type ProductEdit } from '../catalog/edit-products.ts'
import { findOrCreateBrands } from '../catalog/find-or-create.ts'
import type { CatalogRow } from './catalog-row.ts'
import { printable } from './file-fault.ts'
import type { Plan } from './plan-rows.ts'

/** Writes a plan whose known products this transaction has locked. */
export async function applyPlan(tx: Transaction, { additions, edits }: Plan): Promise<void> {
  const rows = [...additions, ...edits.map(({ changes }) => changes)]
  const brandIds = await findOrCreateBrands(
    tx,
    rows.flatMap(({ brand }) => brand ?? []),
  )
  const productOf = ({
    name,
    description,
    imageUrl,
    price,
    stock,
    brand,
  }: Partial<CatalogRow>): ProductEdit['changes'] => ({
    name,
    description,
    imageUrl,
    stock,
    price: price === undefined ? undefined : BigInt(price),
    brandId: brand === undefined ? undefined : brandIds.get(brand),
  })

  const addedIds = await addProducts(
    tx,
    additions.map((row) =>
      Object.assign(productOf(row), { sku: row.sku, name: nameOf(row), stock: row.stock ?? 0 }),
    ),
  )
  await editProducts(
    tx,
    edits.map(({ before, changes }) => ({
      before,
      changes: productOf(changes),
      isOnlyStock: Object.keys(changes).join() === 'stock',
    })),
  )

  const editedIds = edits.map(({ before }) => before.rowId)
  const ids = [...addedIds, ...editedIds]
  await addBookRows(
    tx,
    ids.filter((_, index) => rows[index]!.isBook),
    rows.filter(({ isBook }) => isBook),
  )
  await editBooks(tx, editedIds, rows.slice(additions.length))
}

function nameOf({ sku, name }: CatalogRow): string {
  if (name === undefined)
    throw new Error(`The product ${printable(sku)} was deleted during the import, and its row has no name.`)
  return name
}
