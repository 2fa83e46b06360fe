// Runs in a worker thread: see read-in-thread.ts.
import { decodeBuffer } from 'encoding-sniffer'
import { FEED_ROOTS, readFeed, storable, type Feed, type Reading } from './feed.ts'
import { feedLinks } from './html.ts'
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
  const text = storable(decode(Buffer.from(body), contentType))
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

function decode(body: Buffer, contentType = ''): string {
  // The sniffer follows HTML's rules, which know neither the name cp949 nor a declaration after a blank line.
  const label =
    /charset="?([\w-]+)/i.exec(contentType) ??
    /^\s*<\?xml[^>]*encoding=["']((?!utf-16)[\w-]+)/i.exec(body.toString('latin1', 0, 1024))
  const transportLayerEncodingLabel = label?.[1]!.replace(/^(cp|ms)949$/i, 'euc-kr')
  return decodeBuffer(body, { transportLayerEncodingLabel, defaultEncoding: 'utf-8' })
}
