import { FileFault } from './file-fault.ts'

/** What a column can be called, in lower case and without anything but letters and digits. */
const headings = {
  sku: ['sku', 'variantsku'],
  name: ['name', 'title', 'productname'],
  brand: ['brand', 'vendor', 'publisher'],
  price: ['price', 'variantprice'],
  stock: ['stock', 'quantity', 'variantinventoryqty', 'inventoryquantity'],
  description: ['description'],
  html: ['bodyhtml'],
  imageUrl: ['imageurl', 'imagesrc', 'productimageurl'],
  variantImageUrl: ['variantimage', 'variantimageurl'],
  isBook: ['isbook'],
  isbn: ['isbn', 'isbn10'],
  isbn13: ['isbn13'],
  authors: ['authors', 'author'],
  publishedYear: ['year', 'publishedyear', 'originalpublicationyear'],
  rating: ['rating', 'averagerating'],
  categoryPath: ['category'],
  popularity: ['popularity', 'ratingscount'],
  handle: ['handle', 'urlhandle'],
  option1: ['option1value'],
  option2: ['option2value'],
  option3: ['option3value'],
  published: ['published', 'publishedononlinestore'],
  status: ['status'],
}

export type Field = keyof typeof headings

/** The text of a row's cells that are not empty. */
export type Cells = Partial<Record<Field, string>>

const IDENTIFYING: Field[] = ['sku', 'name', 'isbn', 'isbn13']
/** Outside a Shopify export these headings mean something else. */
const NEED_HANDLE: Field[] = ['option1', 'option2', 'option3', 'published', 'status']

const fieldByHeading = new Map(
  Object.entries(headings).flatMap(([field, names]) => names.map((name) => [name, field as Field])),
)

/** The meaning of each cell of a header. */
export class Columns {
  readonly fields: (Field | undefined)[]

  constructor(readonly headings: string[]) {
    const fields = headings.map((text) =>
      fieldByHeading.get(
        text
          .normalize('NFKC')
          .toLowerCase()
          .replace(/[^\p{L}\p{N}]/gu, ''),
      ),
    )
    this.fields = fields.map((field) =>
      field && NEED_HANDLE.includes(field) && !fields.includes('handle') ? undefined : field,
    )
  }

  /** How much this line looks like a header: 0 unless a column could identify a product. */
  get likeness(): number {
    return this.has(...IDENTIFYING) ? this.fields.filter(Boolean).length : 0
  }

  get unused(): string[] {
    return this.headings.filter((heading, index) => heading && !this.fields[index])
  }

  has(...fields: Field[]): boolean {
    return fields.some((field) => this.fields.includes(field))
  }

  /** As the file spells it. */
  headingOf(field: Field): string {
    return this.headings[this.fields.indexOf(field)] ?? field
  }

  /** Two columns may mean the same, such as `brand` and `publisher`, as long as they never disagree. */
  pick(record: string[], line: number): Cells {
    const cells: Cells = {}
    for (let index = 0; index < record.length; index++) {
      const [field, text] = [this.fields[index], record[index]]
      if (!text) continue
      if (index >= this.fields.length) {
        const cause = `has more cells than the header's ${this.fields.length}. Put quotes around a cell that holds the separator`
        throw new FileFault(line, `${index + 1}`, `the row ${cause}`)
      }
      if (!field) continue
      if (cells[field] !== undefined && cells[field] !== text) {
        const cause = `differs from the earlier column ${this.headingOf(field)}, which means the same. Rename one of them`
        throw new FileFault(line, this.headings[index], cause, text)
      }
      cells[field] = text
    }
    return cells
  }
}
