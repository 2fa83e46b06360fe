import { z } from 'zod'
import { Refusal } from './refusal.ts'

/** Text that both databases store and return unchanged. */
export function storable(maxLength: number): z.ZodString {
  return z
    .string({ error: 'must be given' })
    .max(maxLength, `must be at most ${maxLength} characters long`)
    .refine((text) => text.isWellFormed() && !text.includes('\0'), 'holds a character that is not text')
}

/** An identifier such as a SKU, kept exactly as given. */
export function identifier(maxLength: number): z.ZodString {
  return storable(maxLength).regex(/\S/, 'must not be empty')
}

/** A name or title, without the space around it. */
export function label(maxLength: number): z.ZodString {
  return identifier(maxLength).trim()
}

export function wholeNumber(min: number, max: number): z.ZodNumber {
  const error = `must be a whole number from ${min} to ${max}`
  return z.number({ error }).int({ error }).min(min, { error }).max(max, { error })
}

/** Returns the checked input, or refuses its first fault by name. */
export function check<Output>(rules: z.ZodType<Output>, input: unknown): Output {
  const result = rules.safeParse(input)
  if (result.success) return result.data
  const { path, message } = result.error.issues[0]!
  throw new Refusal('INVALID_INPUT', `${path.join('.') || 'The value'} ${message}.`, path)
}
