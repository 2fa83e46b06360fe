import type { Feature } from '../../graphql/feature.ts'
import { bookListeners } from './book.listeners.ts'
import { BookResolver, findBook, ProductBookResolver } from './book.resolver.ts'
import { CategoryResolver, findCategory } from './category.resolver.ts'

export const books: Feature = {
  resolvers: [BookResolver, ProductBookResolver, CategoryResolver],
  nodes: { Book: findBook, Category: findCategory },
  listeners: bookListeners,
}
