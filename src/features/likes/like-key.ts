import { join, sql, type Sql } from '../../platform/database/sql.ts'

export interface Like {
  memberId: string
  productId: number
}

export function keyOf({ memberId, productId }: Like): string {
  return `${productId}:${memberId}`
}

export function likeOf(key: string): Like {
  return { productId: parseInt(key), memberId: key.slice(key.indexOf(':') + 1) }
}

/** The condition that finds these likes by their primary key. */
export function anyOf(likes: readonly Like[]): Sql {
  return join(
    likes.map(({ memberId, productId }) => sql`(member_id = ${memberId} AND product_id = ${productId})`),
    ' OR ',
  )
}
