import { isUtf8 } from 'node:buffer'
import { decodeBuffer, getEncoding } from 'encoding-sniffer'

/** What the Encoding Standard calls those that it refuses to decode, such as ISO-2022-KR. */
const REFUSED = 'replacement'

/** The text of a body, or the name of its encoding when that cannot be decoded. */
export function decode(body: Buffer, contentType = ''): string | { encoding: string } {
  // The sniffer follows HTML's rules, which know neither the name cp949 nor a declaration after a blank line.
  const labels = [
    /charset="?([\w-]+)/i.exec(contentType),
    /^\s*<\?xml[^>]*encoding=["']((?!utf-16)[\w-]+)/i.exec(body.toString('latin1', 0, 1024)),
  ].flatMap((match) => match?.[1]!.slice(0, 40).replace(/^(cp|ms)949$/i, 'euc-kr') ?? [])
  const known = labels.find(isKnown)
  const options = { transportLayerEncodingLabel: known, defaultEncoding: 'utf-8' }
  const encoding = getEncoding(body, options)
  if (encoding === REFUSED) return { encoding: known ?? 'the one that it names' }
  // A name that means nothing does no harm to UTF-8, but anything else would be stored as garbage.
  if (labels[0] && !known && encoding === 'UTF-8' && !isUtf8(body)) return { encoding: labels[0] }
  return decodeBuffer(body, options)
}

/** The sniffer takes its default for a name that it does not know, and so gives two answers for one. */
function isKnown(transportLayerEncodingLabel: string): boolean {
  const orElse = (defaultEncoding: string): string =>
    getEncoding(new Uint8Array(), { transportLayerEncodingLabel, defaultEncoding })
  return orElse('utf-8') === orElse('euc-kr')
}
