import { setImmediate } from 'node:timers/promises'
import { insertNew } from '../../platform/database/insert-new.ts'
import { join } from '../../platform/database/sql.ts'
import type { Transaction } from '../../platform/write.ts'
import { blogTags } from './blog.loaders.ts'
import { matchPosts, type Identity } from './match-posts.ts'
import type { FeedPost } from './reader/feed.ts'
import { updateRows, type Row } from './update-rows.ts'

const ROWS_PER_STATEMENT = 100
const CHARACTERS_PER_STATEMENT = 200_000

interface StoredPost extends Identity {
  id: number
  blogId: number
  digest: string
  publishedAt: bigint
}

/** Writes what is new or edited in the feeds of blogs that the transaction has locked. */
export async function savePosts(tx: Transaction, feeds: ReadonlyMap<number, FeedPost[]>): Promise<void> {
  if (feeds.size === 0) return
  const storedByBlog = new Map([...feeds.keys()].map((blogId) => [blogId, [] as StoredPost[]]))
  const storedPosts = await tx.db.$queryRaw<StoredPost[]>`
    SELECT id, blog_id AS blogId, guid_key AS guidKey, link_key AS linkKey, digest, published_at AS publishedAt
    FROM posts WHERE blog_id IN (${join([...feeds.keys()])})`
  for (const stored of storedPosts) storedByBlog.get(stored.blogId)!.push(stored)

  const added: Row[] = []
  const edited: (Row & { id: number })[] = []
  for (const [blogId, posts] of feeds) {
    // Feeds begin with their newest post, and of two with one date the higher id is listed first.
    for (const { post, stored } of matchPosts(posts, storedByBlog.get(blogId)!).reverse()) {
      if (stored?.digest === post.digest) continue
      if (stored) edited.push({ id: stored.id, ...columnsOf(post, stored.publishedAt) })
      else added.push({ blog_id: blogId, guid_key: post.guidKey, ...columnsOf(post, tx.now) })
      tx.touch(blogTags.posts(null), blogTags.posts(blogId))
    }
  }
  await inPortions(edited, (rows) => updateRows(tx, 'posts', rows))
  await inPortions(added, (rows) => insertNew(tx, 'posts', rows))
}

function columnsOf(post: FeedPost, firstSeenAt: number | bigint): Row {
  return {
    link_key: post.linkKey,
    digest: post.digest,
    published_at: post.publishedAt ?? firstSeenAt,
    title: post.title,
    url: post.url,
    content_html: post.contentHtml,
  }
}

/** SQLite works on the main thread, so requests get their turn between two portions. */
async function inPortions<Post extends Row>(
  rows: Post[],
  write: (rows: Post[]) => Promise<void>,
): Promise<void> {
  let portion: Post[] = []
  let characters = 0
  for (const row of rows) {
    portion.push(row)
    characters += String(row.content_html).length
    if (portion.length < ROWS_PER_STATEMENT && characters < CHARACTERS_PER_STATEMENT) continue
    await write(portion)
    await setImmediate()
    portion = []
    characters = 0
  }
  await write(portion)
}
