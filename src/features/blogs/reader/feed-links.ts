import { DomUtils, parseDocument } from 'htmlparser2'
import { webAddress } from '../web-address.ts'

/** The feeds that a page names, in its order. */
export function feedLinks(html: string, pageUrl: string): string[] {
  const document = parseDocument(html)
  const [baseTag] = DomUtils.getElementsByTagName('base', document)
  const base = webAddress(baseTag?.attribs.href, pageUrl) ?? pageUrl
  return DomUtils.getElementsByTagName('link', document)
    .filter(({ attribs }) => /\balternate\b/i.test(attribs.rel ?? ''))
    .filter(({ attribs }) => /^\s*application\/(rss|atom)\+xml/i.test(attribs.type ?? ''))
    .flatMap(({ attribs }) => webAddress(attribs.href, base) ?? [])
}
