import { join } from '../../platform/database/sql.ts'
import { updateRows, type Row } from '../../platform/database/update-rows.ts'
import { groupCommit } from '../../platform/group-commit.ts'
import type { Transaction } from '../../platform/write.ts'
import { blogTags } from './blog.loaders.ts'
import { addressColumns, feedColumns, successColumns } from './blog-columns.ts'
import type { Collection } from './collect-blog.ts'
import type { Fetched } from './fetch-feed.ts'
import { blogWithFeed } from './known-blogs.ts'
import { savePosts, type Comparison } from './save-posts.ts'
import { selectStoredPosts } from './stored-posts.ts'

/** `isOvertaken` when another collection of the blog was saved while this one ran. */
type Locked = Collection & { isOvertaken: boolean }
type Success = Extract<Locked, { fetched: Fetched }>

/** Saves one collection, in a transaction with those that end at the same time. */
export const saveCollection = groupCommit<Collection, void>({
  rawOnly: true,
  decide: (tx, collections) => saveCollections(tx, collections).then(() => collections.map(() => undefined)),
})

/** A feed's validators are saved with its posts, so that no crash can make a later 304 hide a post. */
async function saveCollections(tx: Transaction, all: readonly Collection[]): Promise<void> {
  const collections = await lockCurrent(tx, all)
  const successes = collections.filter((collection) => 'fetched' in collection)
  const failures = collections.filter((collection) => 'pauseMs' in collection)
  const changed = successes.filter(hasChanged)

  await savePosts(tx, await comparisonsOf(tx, changed))
  await updateBlogs(tx, changed, ({ blog, fetched }) => feedColumns(fetched, blog.title))
  for (const { blog, fetched } of changed) {
    if (fetched.feedUrl !== blog.feedUrl) await moveBlog(tx, blog.id, fetched.feedUrl)
  }
  await updateBlogs(tx, successes, ({ startedAt }) => successColumns(startedAt))
  await updateBlogs(tx, failures, ({ failure, pauseMs }) => ({
    last_error: failure.message,
    paused_at: tx.now,
    pause_ms: pauseMs,
  }))
  tx.touch(blogTags.blogs)
}

function updateBlogs<Kind extends Locked>(
  tx: Transaction,
  collections: Kind[],
  columnsOf: (collection: Kind) => Row,
): Promise<void> {
  const rows = collections.map((collection) => ({ id: collection.blog.id, ...columnsOf(collection) }))
  return updateRows(tx, 'blogs', 'id', rows)
}

/** The latest collection of each blog that still exists, unless one that began later is saved already. */
async function lockCurrent(tx: Transaction, collections: readonly Collection[]): Promise<Locked[]> {
  const inOrder = collections.toSorted((a, b) => a.startedAt - b.startedAt)
  const latest = new Map(inOrder.map((collection) => [collection.blog.id, collection]))
  const rows = await tx.db.$queryRaw<{ id: number; collectedAt: bigint; bodyDigest: string }[]>`
    SELECT id, collected_at AS collectedAt, body_digest AS bodyDigest FROM blogs
    WHERE id IN (${join([...latest.keys()])}) ORDER BY id ${tx.shop.dialect.forUpdate}`
  return rows.flatMap(({ id, collectedAt, bodyDigest }) => {
    const collection = latest.get(id)!
    const isOvertaken =
      Number(collectedAt) !== collection.blog.collectedAt || bodyDigest !== collection.blog.bodyDigest
    return isOvertaken && collection.startedAt < collectedAt ? [] : { ...collection, isOvertaken }
  })
}

async function comparisonsOf({ shop, db }: Transaction, successes: Success[]): Promise<Comparison[]> {
  const comparisons: Comparison[] = []
  for (const {
    blog,
    fetched: { feed },
    isOvertaken,
  } of successes) {
    if (!feed) continue
    const [stored] = isOvertaken ? await selectStoredPosts(shop, db, [blog.id]) : [feed.stored]
    comparisons.push({ blogId: blog.id, posts: feed.posts, stored: stored! })
  }
  return comparisons
}

function hasChanged({ blog, fetched: { feed, feedUrl, version } }: Success): boolean {
  return (
    !!feed ||
    feedUrl !== blog.feedUrl ||
    version.etag !== blog.etag ||
    version.lastModified !== blog.lastModified
  )
}

/** A blog that moves to the feed of another subscription keeps its old address, which still leads there. */
async function moveBlog(tx: Transaction, id: number, feedUrl: string): Promise<void> {
  if (((await blogWithFeed(tx.db, feedUrl)) ?? id) !== id) return
  await updateRows(tx, 'blogs', 'id', [{ id, ...addressColumns(feedUrl) }])
}
