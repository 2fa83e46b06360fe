import { valuesOf } from '../../platform/database/sql.ts'
import { ShopEvent } from '../../platform/events.ts'
import { groupCommit } from '../../platform/group-commit.ts'
import type { Transaction } from '../../platform/write.ts'
import { moveCounts } from '../catalog/move-counts.ts'
import type { Product } from '../catalog/product.types.ts'
import { lockProducts, noSuchProduct } from '../catalog/select-products.ts'
import { anyOf, keyOf, type Like } from './like-key.ts'
import { likesTag } from './like.loaders.ts'

interface LikeChange extends Like {
  delta: 1 | -1
  /** When the like was given, also for one that is now taken back. */
  likedAt: number
}

export const likeChanged = new ShopEvent<LikeChange>()

/** Likes or unlikes. The product's row lock keeps its stored count equal to its likes. */
export const setLike = groupCommit<Like & { liked: boolean }, Product>({
  rawOnly: true,
  async decide(tx, requests) {
    const products = await lockProducts(
      tx,
      requests.map(({ productId }) => productId),
    )
    // Of one member's wishes for one product, the last stands.
    const wishes = new Map(
      requests.filter(({ productId }) => products.has(productId)).map((wish) => [keyOf(wish), wish]),
    )
    const stored = await likeTimes(tx, [...wishes.values()])

    const changes = [...wishes]
      .filter(([key, { liked }]) => liked !== stored.has(key))
      .map(([key, { memberId, productId, liked }]): LikeChange => ({
        memberId,
        productId,
        delta: liked ? 1 : -1,
        likedAt: stored.get(key) ?? tx.now,
      }))
    await saveChanges(tx, changes)

    const deltas = new Map<number, number>()
    for (const { productId, delta } of changes) deltas.set(productId, (deltas.get(productId) ?? 0) + delta)
    await moveCounts(tx, 'likeCount', products, deltas)
    return requests.map(({ productId }) => products.get(productId) ?? noSuchProduct('productId'))
  },
})

async function likeTimes(tx: Transaction, likes: Like[]): Promise<Map<string, number>> {
  if (likes.length === 0) return new Map()
  const rows = await tx.db.$queryRaw<(Like & { likedAt: bigint })[]>`
    SELECT member_id AS memberId, product_id AS productId, liked_at AS likedAt FROM likes WHERE ${anyOf(likes)}`
  return new Map(rows.map((row) => [keyOf(row), Number(row.likedAt)]))
}

async function saveChanges(tx: Transaction, changes: LikeChange[]): Promise<void> {
  const given = changes.filter(({ delta }) => delta > 0)
  const takenBack = changes.filter(({ delta }) => delta < 0)
  if (given.length > 0) {
    const rows = given.map(({ memberId, productId, likedAt }) => ({
      member_id: memberId,
      product_id: productId,
      liked_at: likedAt,
    }))
    await tx.db.$executeRaw`INSERT INTO likes ${valuesOf(rows)}`
  }
  if (takenBack.length > 0) await tx.db.$executeRaw`DELETE FROM likes WHERE ${anyOf(takenBack)}`
  for (const change of changes) {
    tx.touch(likesTag(change.memberId))
    tx.emit(likeChanged, change)
  }
}
