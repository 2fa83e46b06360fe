import { z } from 'zod'
import { MAX_PAGE_SIZE } from '../../graphql/relay/connection.ts'
import { check, label, wholeNumber } from '../../platform/input.ts'
import type { Shop } from '../../platform/shop.ts'
import type { ImportBooksInput } from './book-import.types.ts'
import { searchKakao } from './kakao.ts'
import { searchOpenLibrary } from './open-library.ts'
import { saveFoundBooks, type Saved } from './save-found-books.ts'

const searches = { OPEN_LIBRARY: searchOpenLibrary, KAKAO: searchKakao }

const searchRules = z.object({ query: label(500), first: wholeNumber(1, MAX_PAGE_SIZE) })

export async function importBooks(shop: Shop, input: ImportBooksInput): Promise<Saved> {
  const { query, first } = check(searchRules, input)
  const drafts = await searches[input.provider](shop, query, first)
  return saveFoundBooks(shop, { drafts: drafts.slice(0, first), revive: true })
}
