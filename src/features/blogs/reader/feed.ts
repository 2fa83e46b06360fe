import { decodeHTMLStrict, escapeText } from 'entities'
import { addressKey, digest } from '../digest.ts'
import { webAddress } from '../web-address.ts'
import { readDate } from './dates.ts'
import { plainText, sanitize } from './html.ts'
import type { Xml } from './xml.ts'

const MAX_POSTS = 5000
const MAX_TITLE_LENGTH = 1000

/** A post as its feed gives it, ready to store. */
export interface FeedPost {
  guidKey: string
  linkKey: string
  digest: string
  title: string
  url: string | null
  contentHtml: string | null
  publishedAt: number | null
}

export interface Feed {
  title: string
  generator: string
  posts: FeedPost[]
}

interface Item {
  guid: string | undefined
  title: string
  url: string | null
  body: Xml | undefined
  html: string | undefined
  dates: string[]
}

export const FEED_ROOTS = ['rss', 'rdf:rdf', 'feed']

/** Reads RSS 0.9 to 2.0 and Atom. Dates without a zone are in `zone`. */
export function readFeed(root: Xml, zone: string): Feed {
  const isAtom = root.name === 'feed'
  const channel = root.children('channel')[0] ?? root
  const items = isAtom
    ? root.children('entry')
    : [...new Set([channel, root])].flatMap((at) => at.children('item'))
  return {
    title: tidy((isAtom ? atomTitle : rssTitle)(channel.first('title'))),
    generator: channel.first('generator')?.text() ?? '',
    posts: items
      .slice(0, MAX_POSTS)
      .map((item) => toPost(item, isAtom ? atomItem(item) : rssItem(item), zone))
      .filter(({ title, url, contentHtml }) => title || url || contentHtml),
  }
}

function rssItem(item: Xml): Item {
  const [guid, link] = [item.first('guid'), item.first('link')]
  const body = item.first('content:encoded', 'description')
  const permalink = guid?.attribute('isPermaLink') === 'false' ? null : webAddress(guid?.text())
  return {
    guid: guid?.text() ?? item.attribute('rdf:about'),
    title: rssTitle(item.first('title')),
    url: webAddress(link?.text(), link?.base) ?? permalink,
    body,
    html: body?.text(),
    dates: ['pubdate', 'dc:date', 'atom:updated'],
  }
}

/** RSS does not say whether a title is text or HTML. A pair of tags means HTML; `List<T>` is text. */
function rssTitle(title: Xml | undefined): string {
  const text = title?.text().slice(0, 4 * MAX_TITLE_LENGTH) ?? ''
  return /<([a-z]+)\b[^<>]*>.*<\/\1>/is.test(text) ? plainText(text) : decodeHTMLStrict(text)
}

function atomItem(entry: Xml): Item {
  const link = entry.children('link').find((link) => (link.attribute('rel') ?? 'alternate') === 'alternate')
  const body = entry.first('content', 'summary')
  return {
    guid: entry.first('id')?.text(),
    title: atomTitle(entry.first('title')),
    url: webAddress(link?.attribute('href'), link?.base),
    body: body?.children('div')[0] ?? body,
    html: body && atomHtml(body),
    dates: ['published', 'updated'],
  }
}

function atomTitle(title: Xml | undefined): string {
  return title ? plainText(atomHtml(title)) : ''
}

function atomHtml(element: Xml): string {
  const type = element.attribute('type') ?? 'text'
  if (type.includes('xhtml')) return (element.children('div')[0] ?? element).markup()
  return type.includes('html') ? element.text() : escapeText(element.text())
}

function toPost(element: Xml, { guid, url, body, html, ...item }: Item, zone: string): FeedPost {
  const title = tidy(item.title)
  const contentHtml = (body && html && storable(sanitize(html, body.base))) || null
  const dates = item.dates.flatMap((name) => element.children(name))
  const publishedAt = dates.reduce<number | null>((time, date) => time ?? readDate(date.text(), zone), null)
  const linkKey = url ? addressKey(url) : digest(JSON.stringify([title, html]))
  return {
    guidKey: guid ? addressKey(guid) : linkKey,
    linkKey,
    digest: digest(JSON.stringify([title, url, contentHtml, publishedAt])),
    title,
    url,
    contentHtml,
    publishedAt,
  }
}

function tidy(title: string): string {
  return storable(title.replace(/\s+/g, ' ').trim().slice(0, MAX_TITLE_LENGTH))
}

/** Without control characters, which XML forbids, and without half of a character that was cut in two. */
export function storable(text: string): string {
  return text.replace(/[^\t\n\r -\uffff]/g, '').toWellFormed()
}
