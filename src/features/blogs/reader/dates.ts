import { DateTime } from 'luxon'

const KOREAN =
  /^(\d{4})[년.-] ?(\d{1,2})[월.-] ?(\d{1,2})[일.]?(?: ?\(?[월화수목금토일](?:요일)?\)?)?(?: (오전|오후)? ?(\d{1,2})[:시] ?(\d{2})분?(?:[: ](\d{2})초?)?)?$/

/** Names that feeds use beside the American ones of RFC 2822. */
const OFFSETS: Record<string, string> = {
  KST: '+0900',
  JST: '+0900',
  CET: '+0100',
  CEST: '+0200',
  BST: '+0100',
  UTC: '+0000',
  Z: '+0000',
}

/** The instant that a feed's date names, in `zone` unless it has its own. Null when it names none. */
export function readDate(written: string, zone: string): number | null {
  const text = written.slice(0, 200).replace(/\s+/g, ' ').trim()
  const time = (/\p{Script=Hangul}/u.test(text) ? fromKorean(text) : fromStandard(text, zone))?.toMillis()
  // Year 1 and the first moment of 1970 are how generators write "no date".
  return time !== undefined && time > 0 && time < Date.UTC(10_000, 0) ? time : null
}

function fromKorean(text: string): DateTime | undefined {
  const [, year, month, day, half, hour = 0, minute = 0, second = 0] = KOREAN.exec(text) ?? []
  if (!year) return undefined
  const hours = half ? (+hour % 12) + (half === '오후' ? 12 : 0) : +hour
  const parts = { year: +year, month: +month!, day: +day!, hour: hours, minute: +minute, second: +second }
  return DateTime.fromObject(parts, { zone: 'UTC+9' })
}

function fromStandard(text: string, zone: string): DateTime | undefined {
  const numeric = text
    .replace(/ ([A-Z]+)$/, (whole, name: string) => (OFFSETS[name] ? ` ${OFFSETS[name]}` : whole))
    .replace(/ (?:GMT|UTC)?([+-]\d\d):?(\d\d)$/, ' $1$2')
  if (/^\d{4}\D/.test(numeric)) {
    const iso = numeric.replace(/^(\d{4})[./](\d\d)[./]/, '$1-$2-').replace(' ', 'T')
    return DateTime.fromISO(iso.replace(/ GMT$/, 'Z').replace(' ', ''), { zone })
  }
  // Luxon refuses a date whose weekday is wrong, and the day of the month is the one to believe.
  const rfc = numeric
    .replace(/^[a-z]+,? ?/i, '')
    .replace(/^(\d+ [a-z]{3})[a-z]+/i, '$1')
    .replace(/ (?=\d:)/, ' 0')
  if (!/ \d{4}$|:\d\d$/.test(rfc)) return DateTime.fromRFC2822(rfc)
  const local = DateTime.fromRFC2822(`${rfc}${rfc.includes(':') ? '' : ' 00:00'} GMT`, { zone: 'utc' })
  return local.setZone(zone, { keepLocalTime: true })
}
