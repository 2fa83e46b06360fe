import type { Queries } from '../../platform/database/database.ts'
import { readPacked } from '../../platform/database/read-packed.ts'
import { sql, type Sql } from '../../platform/database/sql.ts'
import type { Shop } from '../../platform/shop.ts'
import { addressKey } from './digest.ts'

/** What tells one version of a feed from the next. */
export interface Version {
  etag: string | null
  lastModified: string | null
  bodyDigest: string
}

/** A blog as its last collection left it. */
export interface KnownBlog extends Version {
  id: number
  title: string
  feedUrl: string
  collectedAt: number
  lastError: string | null
  pauseMs: number
}

const COLUMNS = 'id, title, feed_url, etag, last_modified, body_digest, collected_at, last_error, pause_ms'
type Columns = [number, string, string, string | null, string | null, string, number, string | null, number]

/** The first blogs that meet the condition, by id. */
export async function knownBlogs({ db, dialect }: Shop, condition: Sql, limit: number): Promise<KnownBlog[]> {
  const select = sql`SELECT * FROM blogs WHERE ${condition} ORDER BY id LIMIT ${limit}`
  const rows = await readPacked<Columns>(db, dialect, COLUMNS, select)
  return rows
    .sort(([a], [b]) => a - b)
    .map(([id, title, feedUrl, etag, lastModified, bodyDigest, collectedAt, lastError, pauseMs]) => {
      return { id, title, feedUrl, etag, lastModified, bodyDigest, collectedAt, lastError, pauseMs }
    })
}

/** The id of the blog that has this feed, under http or https. */
export async function blogWithFeed(db: Queries, feedUrl: string): Promise<number | undefined> {
  const [blog] = await db.$queryRaw<
    { id: number }[]
  >`SELECT id FROM blogs WHERE feed_key = ${addressKey(feedUrl)}`
  return blog?.id
}
