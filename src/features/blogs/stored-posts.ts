import DataLoader from 'dataloader'
import type { Queries } from '../../platform/database/database.ts'
import { readPacked } from '../../platform/database/read-packed.ts'
import { join, raw, sql } from '../../platform/database/sql.ts'
import { perShop, type Shop } from '../../platform/shop.ts'
import type { Identity } from './match-posts.ts'

/** Feeds that arrive within this time share one statement. */
const GATHER_MS = 50
const COLUMNS = 'blog_id, id, guid_key, link_key, digest, published_at'

/** All that comparing a post with its feed needs. */
export interface StoredPost extends Identity {
  id: number
  digest: string
  publishedAt: number
}

/** The posts of each blog, in the order of `blogIds`. */
export async function selectStoredPosts(
  shop: Shop,
  db: Queries,
  blogIds: readonly number[],
): Promise<StoredPost[][]> {
  const byBlog = new Map(blogIds.map((id) => [id, [] as StoredPost[]]))
  const rows = await readPacked<[number, number, string, string, string, number]>(
    db,
    shop.dialect,
    COLUMNS,
    sql`SELECT ${raw(COLUMNS)} FROM posts WHERE blog_id IN (${join(blogIds)})`,
  )
  for (const [blogId, id, guidKey, linkKey, digest, publishedAt] of rows) {
    byBlog.get(blogId)!.push({ id, guidKey, linkKey, digest, publishedAt })
  }
  return blogIds.map((id) => byBlog.get(id)!)
}

export const storedPosts = perShop(
  (shop) =>
    new DataLoader((blogIds: readonly number[]) => selectStoredPosts(shop, shop.db, blogIds), {
      cache: false,
      batchScheduleFn: (run) => setTimeout(run, GATHER_MS),
    }),
)
