import { Refusal } from '../../platform/refusal.ts'

/** The ISBN-13 of an ISBN-10 or ISBN-13, with or without hyphens; null unless its check digit is right. */
export function toIsbn13(text: string): string | null {
  const isbn = text.replace(/[\s\p{Pd}]/gu, '').toUpperCase()
  if (/^97[89]\d{10}$/.test(isbn)) return withCheckDigit(isbn.slice(0, 12)) === isbn ? isbn : null
  if (!/^\d{9}[\dX]$/.test(isbn)) return null
  const sum = [...isbn].reduce(
    (sum, digit, index) => sum + (digit === 'X' ? 10 : Number(digit)) * (10 - index),
    0,
  )
  return sum % 11 === 0 ? withCheckDigit(`978${isbn.slice(0, 9)}`) : null
}

/** Completes the first twelve digits of an ISBN-13. */
export function withCheckDigit(digits: string): string {
  const sum = [...digits].reduce((sum, digit, index) => sum + Number(digit) * (index % 2 === 0 ? 1 : 3), 0)
  return `${digits}${(10 - (sum % 10)) % 10}`
}

export function requireIsbn13(text: string): string {
  const isbn13 = toIsbn13(text)
  if (isbn13) return isbn13
  throw new Refusal('INVALID_INPUT', 'isbn must be an ISBN-10 or ISBN-13 with the right check digit.', [
    'isbn',
  ])
}
