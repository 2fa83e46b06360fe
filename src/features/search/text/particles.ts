import { hasBatchim } from 'es-hangul'

const AFTER_CONSONANT = /(?:으로|이랑|은|이|을|과)$/
const AFTER_VOWEL = /(?:는|가|를|와|로|랑)$/
const AFTER_EITHER = /(?:에서|에게|부터|까지|처럼|의|에)$/
/** Too many nouns look like one syllable and any other particle: 정의, 놀이, 작은. */
const AFTER_ONE_SYLLABLE = /^.[을를]$/

/** 나무를 is 나무. A particle has to agree with the sound before it, so 마을 stays whole. */
export function withoutParticle(word: string): string {
  const stemBefore = (particle: RegExp): string | undefined => {
    const length = word.search(particle)
    return length > 1 || (length === 1 && AFTER_ONE_SYLLABLE.test(word)) ? word.slice(0, length) : undefined
  }
  const closed = stemBefore(AFTER_CONSONANT)
  if (closed && hasBatchim(closed)) return closed
  const open = stemBefore(AFTER_VOWEL)
  if (open && !hasBatchim(open)) return open
  return stemBefore(AFTER_EITHER) ?? word
}
