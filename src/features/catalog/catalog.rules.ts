import { hash } from 'node:crypto'
import { z } from 'zod'
import { identifier, label, storable, wholeNumber } from '../../platform/input.ts'

/** Half of what the column holds, which leaves room for stock that cancelled orders return. */
export const MAX_STOCK = 1_000_000_000

export const brandRules = z.object({ name: label(255) })

export const productRules = z.object({
  sku: identifier(255),
  name: label(1000),
  description: storable(65_535).nullish(),
  imageUrl: storable(2048)
    .refine((text) => /^https?:\/\//i.test(text) && URL.canParse(text), 'must be an http or https address')
    .nullish(),
  stock: wholeNumber(0, MAX_STOCK),
})

/** The same for names that differ only in letter case, spacing or Unicode form. */
export function nameKey(name: string): string {
  return hash('sha256', name.normalize('NFKC').toLowerCase().replace(/\s+/g, ' ').trim()).slice(0, 32)
}
