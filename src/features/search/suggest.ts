import type { Context } from '../../graphql/context.ts'
import { checkPageSize } from '../../graphql/relay/paginate.ts'
import { andThen, type MaybeAsync } from '../../platform/maybe-async.ts'
import { bookById } from '../books/book.loaders.ts'
import { checkLength } from './conditions.ts'
import { searchTags } from './search.ts'
import type { Suggestion, SuggestionsArgs } from './search.types.ts'
import { completionsOf, TITLE } from './sql/suggestion-rows.ts'
import { spellingOf } from './text/spelling.ts'

export function suggest(ctx: Context, { prefix, first }: SuggestionsArgs): MaybeAsync<Suggestion[]> {
  checkLength('prefix', prefix)
  checkPageSize('first', first)
  const spelling = spellingOf(prefix)
  if (spelling === '' || first === 0) return []
  const completions = ctx.read({
    key: `suggestions:${first}:${spelling}`,
    tags: [searchTags.documents],
    load: (shop) => completionsOf(shop, spelling, first),
  })
  return andThen(completions, (completions) => {
    const ids = completions.map(({ productId }) => productId)
    return andThen(ctx.loadMany(bookById, ids), (books) =>
      completions.flatMap(({ source }, index): Suggestion | [] => {
        const book = books[index]
        const text = source === TITLE ? book?.title : book?.authors[source - 1]
        return text ? { text, book: source === TITLE ? book! : null } : []
      }),
    )
  })
}
