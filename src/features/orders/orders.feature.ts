import type { Feature } from '../../graphql/feature.ts'

export const orders: Feature = {}
