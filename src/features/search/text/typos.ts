import { convertHangulToQwerty, convertQwertyToHangul } from 'es-hangul'

const LATIN_KEYS = [...'abcdefghijklmnopqrstuvwxyz']
/** Shift makes ㅃㅉㄸㄲㅆㅒㅖ. */
const KOREAN_KEYS = [...LATIN_KEYS, ...'QWERTOP']
const SYLLABLES = /^[가-힣]+$/

/** The words that one missed, added, wrong or swapped keystroke would turn into this one. */
export function neighboursOf(word: string): string[] {
  if (!/\p{sc=Hangul}/u.test(word)) return edits(word, LATIN_KEYS)
  return edits(convertHangulToQwerty(word), KOREAN_KEYS).flatMap((keys) => inKorean(keys) ?? [])
}

/** The text that the same keys give on the other keyboard: `skan` is 나무, and ㅓ뭄 is `jana`. */
export function onOtherKeyboard(text: string): string {
  return /[가-힣ㄱ-ㅣ]/.test(text)
    ? convertHangulToQwerty(text)
    : text.replace(/[a-z]+/gi, (keys) => inKorean(keys) ?? keys)
}

function inKorean(keys: string): string | undefined {
  try {
    const text = convertQwertyToHangul(keys)
    return SYLLABLES.test(text) ? text : undefined
  } catch {
    // es-hangul throws for keys that make no syllable.
    return undefined
  }
}

function edits(word: string, keys: string[]): string[] {
  const letters = [...word]
  const found = new Set<string>()
  const add = (at: number, removed: number, ...added: string[]): unknown =>
    found.add(letters.toSpliced(at, removed, ...added).join(''))
  for (let at = 0; at <= letters.length; at++) {
    if (at + 1 < letters.length) add(at, 2, letters[at + 1]!, letters[at]!)
    add(at, 1)
    for (const key of keys) {
      add(at, 0, key)
      add(at, 1, key)
    }
  }
  return [...found].filter((edit) => edit !== word && edit !== '')
}
