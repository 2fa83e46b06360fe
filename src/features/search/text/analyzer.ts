// The one way in which text becomes tokens, for indexing and for queries.
import { fold, truncate } from './fold.ts'
import { withoutParticle } from './particles.ts'

const MAX_TOKEN_LENGTH = 40

/** Korean, Chinese and Japanese, in which a space tells little about where a word ends. */
const SYLLABLE = String.raw`[\p{sc=Hangul}\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}ー]`
const LETTER = String.raw`(?:(?!${SYLLABLE})[\p{L}\p{N}\p{M}])`
const WORD = new RegExp(`${SYLLABLE}+|${LETTER}+(?:'${LETTER}+)*(?:%|\\+\\+|#(?!\\d))?`, 'gu')
const SYLLABIC = new RegExp(SYLLABLE, 'u')

export const isSyllabic = (word: string): boolean => SYLLABIC.test(word)

/** A change of script ends a word too. The signs of `c++`, `c#` and `50%` belong to theirs. */
export function wordsOf(text: string): string[] {
  return fold(text).normalize('NFC').match(WORD) ?? []
}

/** Every token by which these words can be found. */
export function tokensToIndex(words: string[]): string[] {
  return joinSyllables(words).flatMap((word) => {
    if (isSyllabic(word)) return [...word, ...bigrams(word)]
    return word.includes("'") ? [word, ...word.split("'")].map(toToken) : toToken(word)
  })
}

/** The tokens that a text must all have to be found by this word. */
export function tokensToFind(word: string): string[] {
  if (!isSyllabic(word)) return [toToken(word)]
  const stem = withoutParticle(word)
  const pairs = bigrams(stem)
  return pairs.length > 0 ? pairs : [stem]
}

/** The same for texts that differ only in punctuation and in the spacing of Korean. */
export function phraseOf(words: string[]): string {
  return joinSyllables(words).join(' ').replaceAll("'", '')
}

function joinSyllables(words: string[]): string[] {
  const joined: string[] = []
  for (const word of words) {
    const goesOn = joined.length > 0 && isSyllabic(word) && isSyllabic(joined.at(-1)!)
    joined.push(goesOn ? joined.pop()! + word : word)
  }
  return joined
}

function bigrams(word: string): string[] {
  const syllables = [...word]
  return syllables.slice(1).map((second, index) => syllables[index]! + second)
}

function toToken(word: string): string {
  return truncate(word.replaceAll("'", ''), MAX_TOKEN_LENGTH)
}
