// How text and lists stand in a cell. `import` undoes exactly what `export` does.
import { BadCell } from './file-fault.ts'

/** Full-width signs start a formula too, where a spreadsheet runs in an East Asian locale. */
const FORMULA = /^['\s]*[=+\-@＝＋－＠]|^'*[\t\r]/
/** A spreadsheet's way to keep leading zeros. */
const TEXT_FORMULA = /^="([^"]*)"$/
/** Another way, which also keeps a long code from being rounded. */
const MARKED_CODE = /^'+(?:0\d{2,}|\d{12,})$/

/** Signs that a file was damaged on its way. */
const damages = [
  {
    sign: /\uFFFD/,
    cause: 'is not valid text in this encoding. Save the file as UTF-8, or name its --encoding',
  },
  { sign: /^'*"[^"\r\n]*[\r\n]/, cause: 'starts with a quote that its line does not close' },
]
const ROUNDED = /^'*\d(?:[.,]\d+)?E\+\d+$/i

const NEEDS_GUARD = new RegExp(
  [FORMULA, MARKED_CODE, ROUNDED, ...damages.map(({ sign }) => sign)].map(({ source }) => source).join('|'),
  'i',
)

/** An apostrophe in front tells a spreadsheet, and `import`, to take the text as it is. */
export function guard(text: string): string {
  return NEEDS_GUARD.test(text) ? `'${text}` : text
}

export function unguard(cell: string): string {
  if (!NEEDS_GUARD.test(cell)) return cell
  if (MARKED_CODE.test(cell) || (cell.startsWith("'") && NEEDS_GUARD.test(cell.slice(1))))
    return cell.slice(1)
  const damage = damages.find(({ sign }) => sign.test(cell))
  if (damage) throw new BadCell(damage.cause)
  return TEXT_FORMULA.exec(cell)?.[1] ?? cell
}

/** Whether a spreadsheet took a long code for a number, as in 9.78044E+12. */
export function isRounded(cell: string): boolean {
  return ROUNDED.test(cell) && !cell.startsWith("'")
}

export interface ListStyle {
  joiner: string
  split: (text: string) => string[]
}

/** With a semicolon or a bar in the cell, a comma is part of a name. "King, Jr." is one name either way. */
export const AUTHORS: ListStyle = {
  joiner: ', ',
  split: (text) => text.split(/[;|]/.test(text) ? /[;|]/ : /,(?! ?(?:Jr|Sr|II|III)\b)/),
}

export const CATEGORY: ListStyle = { joiner: ' > ', split: (text) => text.split('>') }

/** A list whose items hold its separator is written as JSON. */
export function writeList(items: string[], style: ListStyle): string {
  const [joined, json] = [items.join(style.joiner), JSON.stringify(items)]
  return !joined.startsWith('["') && JSON.stringify(readList(joined, style)) === json ? joined : json
}

export function readList(text: string, style: ListStyle): string[] {
  if (!text.startsWith('["')) return style.split(text).flatMap((item) => item.trim() || [])
  try {
    return JSON.parse(text) as string[]
  } catch {
    throw new BadCell('starts like a JSON list, but is none')
  }
}
