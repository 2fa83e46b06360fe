import type { Feature } from '../../graphql/feature.ts'

export const bookImport: Feature = {}
