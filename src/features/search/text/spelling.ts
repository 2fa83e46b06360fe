// Suggestions compare text keystroke by keystroke, so that a syllable may be half typed.
import { disassemble } from 'es-hangul'
import { fold, truncate } from './fold.ts'

const MAX_SPELLING_LENGTH = 100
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

function spellingsOf(text: string, variant: string): string[] {
  const spellings = new Set([spellingOf(text)])
  if (variant !== text) spellings.add(spellingOf(variant))
  if (/\p{sc=Hangul}/u.test(text)) spellings.add(spellingOf(text, (syllable) => strokesOf(syllable)[0]!))
  spellings.delete('')
  return [...spellings]
}
