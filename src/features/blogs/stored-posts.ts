import DataLoader from 'dataloader'
import type { Queries } from '../../platform/database/database.ts'
import { join } from '../../platform/database/sql.ts'
import { perShop } from '../../platform/shop.ts'
import type { Identity } from './match-posts.ts'

/** Feeds that arrive within this time share one statement. */
const GATHER_MS = 50

/** All that comparing a post with its feed needs. */
export interface StoredPost extends Identity {
  id: number
  blogId: number
  digest: string
  publishedAt: bigint
}

/** The posts of each blog, in the order of `blogIds`. */
export async function selectStoredPosts(db: Queries, blogIds: readonly number[]): Promise<StoredPost[][]> {
  const byBlog = new Map(blogIds.map((id) => [id, [] as StoredPost[]]))
  const posts = await db.$queryRaw<StoredPost[]>`
    SELECT id, blog_id AS blogId, guid_key AS guidKey, link_key AS linkKey, digest, published_at AS publishedAt
    FROM posts WHERE blog_id IN (${join(blogIds)})`
  for (const post of posts) byBlog.get(post.blogId)!.push(post)
  return blogIds.map((id) => byBlog.get(id)!)
}

export const storedPosts = perShop(
  ({ db }) =>
    new DataLoader((blogIds: readonly number[]) => selectStoredPosts(db, blogIds), {
      cache: false,
      batchScheduleFn: (run) => setTimeout(run, GATHER_MS),
    }),
)
