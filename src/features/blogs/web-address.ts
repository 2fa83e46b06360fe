export const MAX_URL_LENGTH = 2048

/** The absolute form of a reference; null unless it is http or https, and short enough to store. */
export function webAddress(reference: string | undefined, base?: string): string | null {
  const url = reference?.trim() ? URL.parse(reference, base) : null
  return url && /^https?:$/.test(url.protocol) && url.href.length <= MAX_URL_LENGTH ? url.href : null
}
