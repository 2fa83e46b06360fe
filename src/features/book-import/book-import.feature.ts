import type { Feature } from '../../graphql/feature.ts'
import { BookImportResolver } from './book-import.resolver.ts'
import { fetchBookDetails } from './fetch-details.ts'
import { importBestsellers } from './import-bestsellers.ts'

export const bookImport: Feature = {
  resolvers: [BookImportResolver],
  jobs: [fetchBookDetails, importBestsellers],
}
