// Suggestions compare text keystroke by keystroke, so that a syllable may be half typed.
import { hash } from 'node:crypto'
import { disassemble } from 'es-hangul'
import { fold, truncate } from './fold.ts'

/** With a digest, a spelling has to fit a column of 100. */
const MAX_SPELLING_LENGTH = 90
const DIGEST_LENGTH = 6
const HANGUL = /[가-힣ㄱ-ㅣ]/g
const ARTICLE = /^(?:the|an?)\s+/i

const strokesBySyllable = new Map<string, string>()

function strokesOf(syllable: string): string {
  if (!strokesBySyllable.has(syllable)) strokesBySyllable.set(syllable, disassemble(syllable))
  return strokesBySyllable.get(syllable)!
}

/** Without spaces and punctuation, and with Hangul as it is typed: 푸른남 begins 푸른 나무. */
export function spellingOf(text: string, typed = strokesOf): string {
  const strokes = fold(text.normalize('NFC').replace(HANGUL, typed))
  return truncate(strokes.replace(/[^\p{L}\p{N}\p{M}+#%]+/gu, ''), MAX_SPELLING_LENGTH)
}

export function titleSpellings(title: string): string[] {
  return spellingsOf(title, title.replace(ARTICLE, ''))
}

/** An author is also found by the last of their names. */
export function authorSpellings(name: string): string[] {
  const lastSpace = name.lastIndexOf(' ')
  return spellingsOf(name, lastSpace < 0 ? name : name.slice(lastSpace) + name.slice(0, lastSpace))
}

/** The same for all spellings of a text, and different for texts that only share one, as 사과 and 시계 do ㅅㄱ. */
export function digestOf(spelling: string): string {
  return spelling.split(' ')[1] ?? hash('md5', spelling, 'base64url').slice(0, DIGEST_LENGTH)
}

/** The text's own spelling, and others that end in its digest, after a space that no prefix holds. */
function spellingsOf(text: string, variant: string): string[] {
  const own = spellingOf(text)
  if (own === '') return []
  const others = new Set<string>()
  if (variant !== text) others.add(spellingOf(variant))
  if (/\p{sc=Hangul}/u.test(text)) others.add(spellingOf(text, (syllable) => strokesOf(syllable)[0]!))
  others.delete(own)
  return [own, ...[...others].map((other) => `${other} ${digestOf(own)}`)]
}
