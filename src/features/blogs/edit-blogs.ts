import { sql } from '../../platform/database/sql.ts'
import { Refusal } from '../../platform/refusal.ts'
import type { Shop } from '../../platform/shop.ts'
import { blogTags } from './blog.loaders.ts'
import { collectBlog } from './collect-blog.ts'
import { knownBlogs } from './known-blogs.ts'
import { saveCollection } from './save-collections.ts'

const noSuchBlog = (): Refusal => new Refusal('NOT_FOUND', 'No blog has this id.', ['id'])

/** Collects at once, also a blog that the schedule leaves alone. Returns the failure that it recorded, if any. */
export async function refreshBlog(shop: Shop, id: number): Promise<Refusal | undefined> {
  const [blog] = await knownBlogs(shop, sql`id = ${id}`, 1)
  if (!blog) throw noSuchBlog()
  const collection = await collectBlog(shop, blog)
  await saveCollection(shop, collection)
  return collection.failure
}

export function unsubscribeBlog(shop: Shop, id: number): Promise<void> {
  return shop.write(async (tx) => {
    // The blog first: its row is the lock that a collection under way must take to add a post.
    if ((await tx.db.$executeRaw`DELETE FROM blogs WHERE id = ${id}`) === 0) throw noSuchBlog()
    await tx.db.$executeRaw`DELETE FROM posts WHERE blog_id = ${id}`
    tx.touch(blogTags.blogs, blogTags.posts(null), blogTags.posts(id))
  })
}
