import { convertHangulToQwerty, convertQwertyToHangul } from 'es-hangul'

const LATIN_KEYS = [...'abcdefghijklmnopqrstuvwxyz']
/** Shift makes ㅃㅉㄸㄲㅆㅒㅖ. */
const KOREAN_KEYS = [...LATIN_KEYS, ...'QWERTOP']
const UNSHIFTED = /(?![QWERTOP])[A-Z]/g
/** Bounds the work of one correction. */
const MAX_KEYSTROKES = 40

const INITIAL = '[rRseEfaqQtTdwWczxvg]'
const VOWEL = '(?:h[kol]|n[jpl]|ml|[koiOjpuPhynbml])'
const FINAL = '(?:rt|s[wg]|f[raqtxvg]|qt|[rRsefaqtTdwczxvg])'
/** es-hangul takes far longer over a word than over its syllables, and throws for keys that make none. */
const SYLLABLE = new RegExp(`${INITIAL}${VOWEL}(?:${FINAL}(?!${VOWEL}))?`, 'gy')
const syllablesByKeys = new Map<string, string>()

/** The words that one missed, added, wrong or swapped keystroke would turn into this one. */
export function neighboursOf(word: string): string[] {
  const isKorean = /\p{sc=Hangul}/u.test(word)
  const typed = isKorean ? convertHangulToQwerty(word) : word
  if (typed.length > MAX_KEYSTROKES) return []
  return isKorean
    ? edits(typed, KOREAN_KEYS).flatMap((keys) => inKorean(keys) ?? [])
    : edits(typed, LATIN_KEYS)
}

/** The text that the same keys give on the other keyboard: `skan` is 나무, and ㅓ뭄 is `jana`. */
export function onOtherKeyboard(text: string): string {
  return /[가-힣ㄱ-ㅣ]/.test(text)
    ? convertHangulToQwerty(text)
    : text.replace(/[a-z]+/gi, (keys) => inKorean(keys) ?? keys)
}

function inKorean(keys: string): string | undefined {
  const syllables = keys.replace(UNSHIFTED, (key) => key.toLowerCase()).match(SYLLABLE)
  return syllables?.join('').length === keys.length ? syllables.map(syllableOf).join('') : undefined
}

function syllableOf(keys: string): string {
  if (!syllablesByKeys.has(keys)) syllablesByKeys.set(keys, convertQwertyToHangul(keys))
  return syllablesByKeys.get(keys)!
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
