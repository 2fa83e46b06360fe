import type { Period } from './periods.ts'

export const salesTag = ({ key }: Period): string => `sales:${key}`

export const LIKE_GAINS_TAG = 'like-gains'

/** An edit may move a book to another category. */
export const SECTIONS_TAG = 'sections'
