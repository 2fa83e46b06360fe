// What Open Library says about one edition, and about its work.
import { z } from 'zod'
import { label, wholeNumber } from '../../platform/input.ts'
import { coverRule } from './open-library.ts'
import { descriptionRule, lenient, listOf } from './records.ts'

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

export const workRule = z.object({
  description: lenient(z.preprocess(textUnder('value'), descriptionRule)),
  covers: listOf(coverRule),
})

export const editionRule = workRule.extend({
  title: z.string(),
  works: listOf(z.object({ key: z.string().regex(/^\/works\/\w+$/) })),
  number_of_pages: lenient(wholeNumber(1, 1_000_000)),
  weight: lenient(grams),
  physical_dimensions: lenient(label(255)),
  table_of_contents: listOf(z.preprocess(textUnder('title', 'value', 'label'), label(1000))),
})
