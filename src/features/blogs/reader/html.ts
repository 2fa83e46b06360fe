import { DomUtils, parseDocument } from 'htmlparser2'
import xss, { filterXSS, type IWhiteList } from 'xss'
import { webAddress } from '../web-address.ts'

const NOT_CONTENT = new Set(['script', 'style', 'title', 'template', 'noscript', 'iframe', 'object', 'svg'])
/** Their text would be written back unescaped, and so become markup. */
const RAW_TEXT = new Set(['xmp', 'plaintext', 'noembed', 'noframes'])
const LINK_ATTRIBUTES = ['href', 'src', 'cite', 'poster']
// Node finds no named export for this list, and the package's types leave it off the default one.
const { whiteList } = xss as unknown as { whiteList: IWhiteList }
const ALLOWED = { ...whiteList, source: ['src', 'type'], ol: ['start'] }

function parseContent(html: string): ReturnType<typeof parseDocument> {
  const document = parseDocument(html)
  DomUtils.findAll(({ name }) => NOT_CONTENT.has(name), document).forEach(DomUtils.removeElement)
  return document
}

/** HTML that is safe inside a page: balanced, with absolute links, and only listed tags and attributes. */
export function sanitize(html: string, base: string): string {
  const document = parseContent(html)
  for (const element of DomUtils.findAll(({ name }) => RAW_TEXT.has(name), document)) element.name = 'pre'
  for (const { attribs } of DomUtils.findAll(() => true, document)) {
    for (const name of LINK_ATTRIBUTES.filter((name) => name in attribs)) {
      const address = webAddress(attribs[name], base)
      if (address) attribs[name] = address
      else delete attribs[name]
    }
  }
  return filterXSS(DomUtils.getOuterHTML(document, { encodeEntities: 'utf8' }), {
    whiteList: ALLOWED,
    stripIgnoreTag: true,
  }).trim()
}

export function plainText(html: string): string {
  return DomUtils.textContent(parseContent(html))
}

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
