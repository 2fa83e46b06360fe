// Runs in a worker thread: see reader-threads.ts.
import { decode } from './decode.ts'
import { FEED_ROOTS, readFeed, storable, type Feed, type Reading } from './feed.ts'
import { feedLinks } from './feed-links.ts'
import { Xml } from './xml.ts'

/** With every character escaped, this still fits the 16 MB that MariaDB takes in one statement. */
const MAX_CONTENT_MEGABYTES = 7

export interface Download extends Reading {
  body: Uint8Array
  contentType: string | undefined
  url: string
}

/** A feed, or why it is none. Only a page that is not meant as a feed has `feedLinks`. */
export type Page = { feed: Feed } | { fault: string; feedLinks?: string[] }

export default function readPage({ body, contentType, url, ...reading }: Download): Page {
  const decoded = decode(Buffer.from(body.buffer, body.byteOffset, body.length), contentType)
  if (typeof decoded !== 'string') return { fault: `its encoding, ${decoded.encoding}, is not supported` }
  const text = storable(decoded)
  const root = Xml.root(text, url)
  if (!root || !FEED_ROOTS.includes(root.name)) {
    const fault = text.trim() ? 'the answer is not RSS or Atom' : 'the answer is empty'
    return { fault, feedLinks: feedLinks(text, url) }
  }
  if (!root.isClosed) return { fault: 'the feed is cut off' }

  const feed = readFeed(root, reading)
  if (!feed.title && feed.posts.length === 0) return { fault: 'the feed has no title and no posts' }
  const size = feed.posts.reduce((sum, post) => sum + Buffer.byteLength(post.content?.contentHtml ?? ''), 0)
  if (size > MAX_CONTENT_MEGABYTES * 2 ** 20) {
    return { fault: `the posts are larger than ${MAX_CONTENT_MEGABYTES} MB once sanitized` }
  }
  return { feed }
}
