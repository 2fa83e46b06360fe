import type { Queries } from '../../platform/database/database.ts'
import { nameKey } from '../catalog/catalog.rules.ts'
import type { Product } from '../catalog/product.types.ts'
import { BOOK_FIELDS, PRODUCT_FIELDS, type CatalogRow, type RowField } from './catalog-row.ts'
import type { Columns } from './columns.ts'
import { Notes } from './notes.ts'
import type { StagedRow } from './staging.ts'
import { storedRows } from './stored-rows.ts'

const ALL_FIELDS = [...PRODUCT_FIELDS, ...BOOK_FIELDS]

export interface Edit {
  before: Product
  /** Only what differs. `isBook` is set when the product becomes a book. */
  changes: Partial<CatalogRow>
}

export interface Plan {
  additions: CatalogRow[]
  edits: Edit[]
  notes: Notes
}

/** Compares rows with the `known` products that have their SKUs. */
export async function planRows(
  db: Queries,
  rows: StagedRow[],
  known: Product[],
  { columns, setStock }: { columns: Columns; setStock?: boolean },
): Promise<Plan> {
  const stored = await storedRows(db, known)
  const indexBySku = new Map(known.map(({ sku }, index) => [sku, index]))
  const plan: Plan = { additions: [], edits: [], notes: new Notes() }

  for (const [line, row] of rows) {
    const index = indexBySku.get(row.sku) ?? -1
    const old = stored[index]
    const isBook = row.isBook ?? old?.isBook
    if (!isBook && BOOK_FIELDS.some((field) => row[field] !== undefined)) plan.notes.add('notBook', line)
    if (!old) {
      plan.additions.push(row)
      continue
    }

    const changes: Partial<CatalogRow> = isBook && !old.isBook ? { isBook } : {}
    let keepsValue = false
    for (const field of isBook ? ALL_FIELDS : PRODUCT_FIELDS) {
      if (row[field] === undefined)
        keepsValue ||= old[field] !== undefined && field !== 'stock' && columns.has(field)
      else if (isSame(field, row, old)) continue
      else if (field === 'stock' && !setStock) plan.notes.add('stockKept', line)
      else Object.assign(changes, { [field]: row[field] })
    }
    if (keepsValue) plan.notes.add('valueKept', line)
    if (Object.keys(changes).length > 0) plan.edits.push({ before: known[index]!, changes })
  }
  return plan
}

function isSame(field: RowField, row: CatalogRow, old: CatalogRow): boolean {
  if (row[field] === old[field] || (field === 'popularity' && !row[field] && !old[field])) return true
  const [given, stored] = [JSON.stringify(row[field]), JSON.stringify(old[field] ?? [])]
  // The shop keeps the first spelling of a brand or a category.
  return (
    given === stored ||
    ((field === 'brand' || field === 'categoryPath') && keysOf(row[field]) === keysOf(old[field]))
  )
}

function keysOf(names: string | string[] = []): string {
  return [names].flat().map(nameKey).join()
}
