import type { BookDraft } from '../../src/features/books/add-books.ts'
import { withCheckDigit } from '../../src/features/books/isbn.ts'
import { Dice } from './dice.ts'
import { capitalized, familyNames, givenNames, inventWord, listOf, titleWords } from './vocabulary.ts'
import type { Language } from './vocabulary.ts'

const PUBLISHERS = 200
const FIRST_ARRIVAL = Date.UTC(2023, 0, 1)

const categoryLevels = [
  listOf('Fiction History Science Children Business Arts Travel Cooking Philosophy Technology'),
  listOf('General Korean European American Asian African'),
  listOf('Contemporary Classics Introductions Collections Illustrated'),
]

interface Writing {
  title: (words: string[], dice: Dice) => string
  author: (given: string, family: string) => string
  press: string
}

const writing: Record<Language, Writing> = {
  english: {
    title: (words, dice) =>
      (dice.chance(0.3) ? 'The ' : '') +
      words
        .map(capitalized)
        .join(' ')
        .replace(' ', dice.chance(0.2) ? ' of ' : ' '),
    author: (given, family) => `${capitalized(given)} ${capitalized(family)}`,
    press: ' Press',
  },
  korean: {
    title: (words, dice) => words.join(' ').replace(' ', dice.chance(0.3) ? '의 ' : ' '),
    author: (given, family) => family + given,
    press: '출판사',
  },
}

/** The generated book of this number, from 1. It is the same in a catalog of any size. */
export function inventBook(number: number): Omit<BookDraft, 'sku'> {
  const dice = new Dice(-number)
  const language = dice.chance(0.4) ? 'korean' : 'english'
  const { title, author, press } = writing[language]
  const words: string[] = []
  for (let left = 2 + dice.below(3); left > 0; left--) words.push(dice.pickSkewed(titleWords[language]))
  const someone = (): string =>
    author(dice.pickSkewed(givenNames[language]), dice.pickSkewed(familyNames[language]))
  return {
    title: title(words, dice),
    authors: dice.chance(0.1) ? [someone(), someone()] : [someone()],
    // 979-0 is set aside for sheet music, so no real book has one of these numbers.
    isbn13: withCheckDigit(`9790${String(number).padStart(8, '0')}`),
    publisher: capitalized(inventWord(language, dice.zipf(PUBLISHERS))) + press,
    categoryPath: categoryLevels.map((names) => dice.pickSkewed(names)),
    publishedYear: dice.chance(0.05) ? null : 2025 - dice.zipf(125),
    rating: dice.chance(0.15) ? null : (50 - dice.below(16) - dice.below(16)) / 10,
    // Pareto: half of the books stay under 10, and one in a thousand passes 10,000.
    popularity: Math.min(Math.floor(10 / (1 - dice.fraction())) - 10, 5_000_000),
    price: dice.chance(0.05) ? null : BigInt((8 + dice.zipf(60)) * 100),
    stock: dice.chance(0.1) ? 0 : 5 + dice.zipf(200),
    updatedAt: FIRST_ARRIVAL + number * 500,
  }
}
