import type { Context } from '../../graphql/context.ts'
import type { Keyset } from '../../graphql/relay/keyset.ts'
import type { Loader, Reading } from '../../platform/cache/cache.ts'
import type { Dialect } from '../../platform/database/dialect.ts'
import { sql } from '../../platform/database/sql.ts'
import { andThen, type MaybeAsync } from '../../platform/maybe-async.ts'
import { catalogTags } from '../catalog/catalog.tags.ts'
import { anyOf, keyOf, likeOf, type Like } from './like-key.ts'

/** Up to this many, a member's likes are one cache entry that answers for every product. */
const FEW_LIKES = 500

export const likesTag = (memberId: string): string => `likes:${memberId}`

/** Null for a member with more than a few. */
function fewLikesOf(memberId: string): Reading<Set<number> | null> {
  return {
    key: `few-likes:${memberId}`,
    tags: [likesTag(memberId)],
    async load({ db }) {
      const rows = await db.$queryRaw<{ id: number }[]>`
        SELECT product_id AS id FROM likes WHERE member_id = ${memberId} LIMIT ${FEW_LIKES + 1}`
      return rows.length > FEW_LIKES ? null : new Set(rows.map(({ id }) => id))
    },
  }
}

const likeByKey: Loader<string, true> = {
  name: 'like',
  async load({ db }, keys) {
    const rows = await db.$queryRaw<Like[]>`
      SELECT member_id AS memberId, product_id AS productId FROM likes WHERE ${anyOf(keys.map(likeOf))}`
    return rows.map((like) => [keyOf(like), true])
  },
  tags: (key) => [likesTag(likeOf(key).memberId)],
}

export function hasLiked(ctx: Context, like: Like): MaybeAsync<boolean> {
  return andThen(ctx.read(fewLikesOf(like.memberId)), (few) =>
    few ? few.has(like.productId) : andThen(ctx.load(likeByKey, keyOf(like)), Boolean),
  )
}

export function likedBy(dialect: Dialect, memberId: string): Keyset {
  return {
    sort: 'Product.LIKED',
    scope: memberId,
    key: 'liked_at',
    id: 'product_id',
    descending: true,
    tags: [likesTag(memberId), catalogTags.deleted],
    source: () => ({
      from: dialect.indexed('likes', 'likes_by_member'),
      where: [sql`member_id = ${memberId}`, sql`(SELECT deleted FROM products WHERE id = product_id) = 0`],
    }),
  }
}
