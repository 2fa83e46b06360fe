/** Letters that Unicode does not take apart into a plain one and an accent. */
const plainForms: Record<string, string> = {
  ß: 'ss',
  æ: 'ae',
  œ: 'oe',
  ø: 'o',
  ł: 'l',
  đ: 'd',
  ð: 'd',
  þ: 'th',
  ı: 'i',
  ς: 'σ',
  '’': "'",
  ʼ: "'",
}
const FOLDABLE = new RegExp(
  `[\\u0300-\\u036f]|\\p{Default_Ignorable_Code_Point}|[${Object.keys(plainForms).join('')}]`,
  'gu',
)
/** Unicode would spell these out, as a part of the word before them. */
const TRADE_MARKS = /[™℠]/g

/** Without letter case, accents, invisible characters and wide forms. Hangul comes out as loose jamo. */
export function fold(text: string): string {
  return text
    .replace(TRADE_MARKS, ' ')
    .normalize('NFKD')
    .toLowerCase()
    .replace(FOLDABLE, (character) => plainForms[character] ?? '')
}

/** The first `length` UTF-16 units, or one fewer where that would cut a character in two. */
export function truncate(text: string, length: number): string {
  return text.length > length ? text.slice(0, length).replace(/\p{Surrogate}$/u, '') : text
}
