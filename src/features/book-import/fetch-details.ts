import { z } from 'zod'
import { label, wholeNumber } from '../../platform/input.ts'
import { Job, JobFailure } from '../../platform/jobs/job.ts'
import type { Shop } from '../../platform/shop.ts'
import { fillDetails, type BookDetails } from '../books/fill-details.ts'
import { askOpenLibrary, coverRule } from './open-library.ts'
import { ProviderFailure } from './provider.ts'
import { descriptionRule, lenient, listOf } from './records.ts'

const MAX_CHAPTERS = 1000
const GRAMS: Record<string, number> = {
  g: 1,
  gram: 1,
  kg: 1000,
  kilo: 1000,
  kilogram: 1000,
  oz: 28.349523,
  ounce: 28.349523,
  lb: 453.59237,
  pound: 453.59237,
}

const grams = z
  .string()
  .max(100)
  .transform((text) => {
    const [, amount = '', unit = ''] = /^(\d*\.?\d+) ?([a-z]+?)s?\.?$/.exec(text.trim().toLowerCase()) ?? []
    return Math.round(Number(amount) * (GRAMS[unit] ?? NaN))
  })
  .pipe(wholeNumber(1, 1_000_000))

/** Open Library writes text as a string, or as an object that holds it under one of these keys. */
function textUnder(...keys: string[]): (value: unknown) => unknown {
  return (value) =>
    value instanceof Object ? keys.map((key) => Reflect.get(value, key) as unknown).find(Boolean) : value
}

const described = z.object({
  description: lenient(z.preprocess(textUnder('value'), descriptionRule)),
  covers: listOf(coverRule),
})

const edition = described.extend({
  title: z.string(),
  works: listOf(z.object({ key: z.string().regex(/^\/works\/\w+$/) })),
  number_of_pages: lenient(wholeNumber(1, 1_000_000)),
  weight: lenient(grams),
  physical_dimensions: lenient(label(255)),
  table_of_contents: listOf(z.preprocess(textUnder('title', 'value', 'label'), label(1000))),
})

/** A book as it was imported. What differs from this by now is staff's work. */
interface ImportedBook {
  id: number
  isbn13: string
  description: string | null
  imageUrl: string | null
}

export const fetchBookDetails = new Job<ImportedBook>({
  name: 'fetch-book-details',
  concurrency: 3,
  run: (shop, book, signal) => asJob(shop, () => fetchDetails(shop, book, signal)),
})

/** Puts the job's next attempt off for as long as the provider asks. */
export function asJob(shop: Shop, work: () => Promise<unknown>): Promise<unknown> {
  return work().catch((error: unknown) => {
    if (!(error instanceof ProviderFailure)) throw error
    throw new JobFailure(error.message, { notBefore: shop.now() + error.retryAfterMs })
  })
}

async function fetchDetails(shop: Shop, book: ImportedBook, signal: AbortSignal): Promise<void> {
  async function lookUp<Body>(path: string, shape: z.ZodType<Body>): Promise<Body | undefined> {
    const answer = await askOpenLibrary(shop, `${path}.json`, {}, { background: true, signal })
    return answer.status === 404 ? undefined : answer.expect(shape)
  }
  const save = (details: BookDetails): Promise<void> => shop.write((tx) => fillDetails(tx, book, details))

  const found = await lookUp(`/isbn/${book.isbn13}`, edition)
  if (!found) return
  await save({
    pageCount: found.number_of_pages,
    weightGrams: found.weight,
    dimensions: found.physical_dimensions,
    chapters: found.table_of_contents.slice(0, MAX_CHAPTERS),
    description: found.description,
    imageUrl: found.covers[0],
  })

  if (found.description || !found.works[0]) return
  const work = await lookUp(found.works[0].key, described)
  if (work) await save({ description: work.description, imageUrl: work.covers[0] })
}
