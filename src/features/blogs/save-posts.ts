import { setImmediate } from 'node:timers/promises'
import { insertNew } from '../../platform/database/insert-new.ts'
import { updateRows, type Row } from '../../platform/database/update-rows.ts'
import type { Transaction } from '../../platform/write.ts'
import { blogTags } from './blog.loaders.ts'
import { matchPosts } from './match-posts.ts'
import type { FeedPost, PostContent } from './reader/feed.ts'
import type { StoredPost } from './stored-posts.ts'

const ROWS_PER_STATEMENT = 100
const CHARACTERS_PER_STATEMENT = 100_000

/** A blog's posts as its feed has them, and as the database does. */
export interface Comparison {
  blogId: number
  posts: FeedPost[]
  stored: StoredPost[]
}

/** Writes what is new or edited in the feeds of blogs that the transaction has locked. */
export async function savePosts(tx: Transaction, comparisons: readonly Comparison[]): Promise<void> {
  const added: Row[] = []
  const edited: (Row & { id: number })[] = []
  for (const { blogId, posts, stored: storedPosts } of comparisons) {
    // Feeds begin with their newest post, and of two with one date the higher id is listed first.
    for (const { post, stored } of matchPosts(posts, storedPosts).reverse()) {
      const { content } = post
      if (!content || stored?.digest === post.digest) continue
      // A date in the future would keep the post on top of every list until then.
      const date = content.publishedAt !== null && content.publishedAt <= tx.now ? content.publishedAt : null
      const columns = columnsOf(post, content, date ?? stored?.publishedAt ?? tx.now)
      if (stored) edited.push({ id: stored.id, ...columns })
      else added.push({ blog_id: blogId, guid_key: post.guidKey, ...columns })
      tx.touch(blogTags.posts(null), blogTags.posts(blogId))
    }
  }
  await inPortions(edited, (rows) => updateRows(tx, 'posts', 'id', rows))
  await inPortions(added, (rows) => insertNew(tx, 'posts', rows))
}

function columnsOf(post: FeedPost, content: PostContent, publishedAt: number): Row {
  return {
    link_key: post.linkKey,
    digest: post.digest,
    published_at: publishedAt,
    title: content.title,
    url: content.url,
    content_html: content.contentHtml,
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
