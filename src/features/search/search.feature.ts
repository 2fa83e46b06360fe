import type { Feature } from '../../graphql/feature.ts'
import { availabilityChanged, productDeleted, productSaved } from '../catalog/catalog.events.ts'
import { likeChanged } from '../likes/set-like.ts'
import { indexProducts } from './index-products.ts'
import { moveLikedBooks } from './move-liked-books.ts'
import { keepClusterCurrent } from './opensearch/keep-current.ts'
import { BookConnectionResolver, SearchResolver, SuggestionResolver } from './search.resolver.ts'
import { copyAvailability } from './sql/documents.ts'
import { keepCompact } from './sql/keep-compact.ts'

export const search: Feature = {
  resolvers: [SearchResolver, BookConnectionResolver, SuggestionResolver],
  listeners: [
    productSaved.listen(indexProducts),
    productDeleted.listen(indexProducts),
    availabilityChanged.listen(copyAvailability),
    likeChanged.listen(moveLikedBooks),
  ],
  async start(shop) {
    keepCompact(shop)
    await keepClusterCurrent(shop)
  },
}
