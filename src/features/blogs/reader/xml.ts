import { decodeHTMLStrict, escapeText } from 'entities'
import { DomUtils, ElementType, parseDocument } from 'htmlparser2'
import { webAddress } from '../web-address.ts'

type Element = ReturnType<typeof DomUtils.findAll>[number]
type Node = Element['children'][number]

/** An element of a feed. Entities are HTML's: those that a DOCTYPE declares stay as they are written. */
export class Xml {
  /** What relative addresses in it are resolved against. */
  readonly base: string

  private constructor(
    private readonly element: Element,
    outerBase: string,
    /** False for a root whose text ends before its end tag. */
    readonly isClosed = true,
  ) {
    this.base = webAddress(this.attribute('xml:base'), outerBase) ?? outerBase
  }

  static root(text: string, url: string): Xml | undefined {
    // The parser closes what is open when the text ends. A mark behind the text stays outside a whole root.
    const options = { xmlMode: true, decodeEntities: false, lowerCaseTags: true }
    const { children } = parseDocument(`${text}<!---->`, options)
    const root = children.find((node) => ElementType.isTag(node))
    return root && new Xml(root as Element, url, root.next !== null)
  }

  get name(): string {
    return this.element.name
  }

  attribute(name: string): string | undefined {
    const value = this.element.attribs[name]
    return value && decodeHTMLStrict(value)
  }

  children(name: string): Xml[] {
    return DomUtils.getElementsByTagName(name, this.element.children, false).map(
      (child) => new Xml(child, this.base),
    )
  }

  /** The first child with any text in it, by the order of the names. */
  first(...names: string[]): Xml | undefined {
    return names.flatMap((name) => this.children(name)).find((child) => child.text() !== '')
  }

  texts(...names: string[]): string[] {
    return names.flatMap((name) => this.children(name)).map((child) => child.text())
  }

  /** CDATA as it stands, other text decoded, and elements as markup. */
  text(): string {
    return this.join((text) => decodeHTMLStrict(text), String)
  }

  /** Its content as the markup that it is, for Atom's `type="xhtml"`. */
  markup(): string {
    return this.join(String, escapeText)
  }

  private join(ofText: (text: string) => string, ofCdata: (text: string) => string): string {
    const piece = (node: Node): string => {
      if (node.type === ElementType.Text) return ofText(node.data)
      if (node.type === ElementType.CDATA) return ofCdata(DomUtils.textContent(node))
      return ElementType.isTag(node) ? DomUtils.getOuterHTML(node, { encodeEntities: false }) : ''
    }
    return this.element.children.map(piece).join('').trim()
  }
}
