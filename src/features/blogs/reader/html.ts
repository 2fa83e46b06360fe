import { escapeAttribute, escapeText } from 'entities'
import { Parser, type Handler } from 'htmlparser2'
import xss, { type FilterXSS, type IWhiteList } from 'xss'
import { webAddress } from '../web-address.ts'

const NOT_CONTENT = new Set(['script', 'style', 'title', 'template', 'noscript', 'iframe', 'object', 'svg'])
/** Elements whose markup is quoted text. */
const RAW_TEXT = new Set(['xmp', 'plaintext', 'noembed', 'noframes'])
const WITHOUT_END_TAG = new Set(['area', 'br', 'col', 'hr', 'img', 'source'])
const LINK_ATTRIBUTES = new Set(['href', 'src', 'cite', 'poster'])
// Node finds no named exports for these, and the package's types leave them off the default one.
const library = xss as unknown as { whiteList: IWhiteList; FilterXSS: typeof FilterXSS }
const whiteList = { ...library.whiteList, source: ['src', 'type'], ol: ['start'] }
const allowed = new Map(Object.entries(whiteList))
const filter = new library.FilterXSS({ whiteList, stripIgnoreTag: true })

/** HTML that is safe inside a page: balanced, with absolute links, and only listed tags and attributes. */
export function sanitize(html: string, base: string): string {
  // The filter neither balances tags nor resolves links, so it gets HTML in which that is done.
  let balanced = ''
  const endTags: string[] = []
  parseContent(html, {
    onopentag(written, attributes) {
      const name = RAW_TEXT.has(written) ? 'pre' : written
      if (allowed.has(name)) balanced += startTag(name, attributes, base)
      endTags.push(allowed.has(name) && !WITHOUT_END_TAG.has(name) ? `</${name}>` : '')
    },
    ontext: (text) => (balanced += escapeText(text)),
    onclosetag: () => (balanced += endTags.pop() ?? ''),
  })
  return filter.process(balanced).trim()
}

function startTag(name: string, attributes: Record<string, string>, base: string): string {
  let tag = `<${name}`
  for (const [key, written] of Object.entries(attributes)) {
    if (!allowed.get(name)!.includes(key)) continue
    const value = LINK_ATTRIBUTES.has(key) ? webAddress(written, base) : written
    if (value !== null) tag += ` ${key}="${escapeAttribute(value)}"`
  }
  return `${tag}>`
}

export function plainText(html: string): string {
  let text = ''
  parseContent(html, { ontext: (piece) => (text += piece) })
  return text
}

/** Tells the handler of all but scripts, styles and the like. The parser closes every tag that it opens. */
function parseContent(html: string, handler: Partial<Handler>): void {
  let hiddenDepth = 0
  new Parser({
    onopentag(name, attributes, isImplied) {
      if (hiddenDepth > 0 || NOT_CONTENT.has(name)) hiddenDepth++
      else handler.onopentag?.(name, attributes, isImplied)
    },
    ontext(text) {
      if (hiddenDepth === 0) handler.ontext?.(text)
    },
    onclosetag(name, isImplied) {
      if (hiddenDepth > 0) hiddenDepth--
      else handler.onclosetag?.(name, isImplied)
    },
  }).end(html)
}
