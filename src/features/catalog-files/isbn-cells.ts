import { toIsbn13 } from '../books/isbn.ts'
import { isRounded } from './cell-text.ts'
import type { Cells } from './columns.ts'
import { BadCell } from './file-fault.ts'

/** The ISBN-13 that a row's cells prove by their check digit. One that a spreadsheet rounded proves none. */
export function isbnOf({ isbn = '', isbn13 = '' }: Cells): string | undefined {
  const [short, long] = [isbn, isbn13].map((cell) => cell.trim().replace(/^'|[.,]0$/g, '')) as [
    string,
    string,
  ]
  // A spreadsheet drops the leading zeros of an ISBN-10.
  const one = short && toIsbn13(/^\d{6,8}[\dX]$/i.test(short) ? short.padStart(10, '0') : short)
  const other = long && toIsbn13(long)
  if (one && other && one !== other) throw new BadCell(`is another book than the row's ISBN-13, ${other}`)
  return one || other || undefined
}

/** Whether a row gives an ISBN in full, be it right or wrong. */
export function claimsIsbn({ isbn, isbn13 = '' }: Cells): boolean {
  return (isbn !== undefined && !isRounded(isbn)) || /^[\d\s-]+$/.test(isbn13)
}
