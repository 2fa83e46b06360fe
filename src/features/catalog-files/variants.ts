import { compile } from 'html-to-text'
import type { Cells } from './columns.ts'

/** The option that Shopify gives a product without variants. */
const NO_OPTION = 'Default Title'

const plainText = compile({
  wordwrap: false,
  limits: { maxDepth: 200 },
  selectors: [
    { selector: 'img', format: 'skip' },
    { selector: 'a', options: { ignoreHref: true } },
    { selector: 'tr', format: 'block' },
    ...['td', 'th'].map((selector) => ({ selector, format: 'inlineSurround', options: { suffix: ' ' } })),
    ...['h1', 'h2', 'h3', 'h4', 'h5', 'h6'].map((selector) => ({ selector, options: { uppercase: false } })),
  ],
})

/** Reads the rows of a Shopify export, where a product's first row says what its variants share. */
export class Variants {
  private first: Cells = {}

  /** Fills in `cells`, and returns the SKU that the row has if it brings none, or why it is no product. */
  complete(cells: Cells): { sku?: string; skip?: 'imageOnly' | 'unpublished' } {
    if (cells.html) cells.description ??= plainText(cells.html).trim() || undefined
    const { handle } = cells
    if (!handle) return {}
    if (handle !== this.first.handle) this.first = { ...cells }
    const { first } = this

    const allOptions = [cells.option1, cells.option2, cells.option3].filter((option) => option !== undefined)
    const image = cells.variantImageUrl ?? cells.imageUrl
    if (image && !cells.price && !cells.sku && allOptions.length === 0) return { skip: 'imageOnly' }
    if (/^false$/i.test(first.published ?? '') || /^(draft|archived)$/i.test(first.status ?? '')) {
      return { skip: 'unpublished' }
    }

    const options = allOptions.filter((option) => option !== NO_OPTION)
    cells.name ??= first.name
    if (cells.name && options.length > 0) cells.name += ` - ${options.join(' / ')}`
    cells.brand ??= first.brand
    cells.description ??= first.description
    // A later row's own image is the next one of the gallery, not the variant's.
    cells.imageUrl = cells.variantImageUrl ?? first.imageUrl ?? cells.imageUrl
    return { sku: [handle, ...options].join('/') }
  }
}
