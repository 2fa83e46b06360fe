/** A server's address from a setting. No message shows a value from it, which may be a secret. */
export class ServiceUrl {
  readonly scheme: string
  readonly host: string
  readonly port: number | undefined
  readonly user: string
  readonly password: string
  /** Without its leading slash. */
  readonly path: string
  private readonly unread: Map<string, string>

  constructor(
    private readonly setting: string,
    address: string,
  ) {
    const url = new URL(address)
    this.unread = new Map(url.searchParams)
    // A password's own `/`, `?` or `#` ends the host early, and the rest of it would be shown as a name.
    const isCutShort =
      url.pathname.includes('@') || (url.search.includes('@') && !url.username && !url.password)
    if (isCutShort || url.hash) throw this.problem('write / ? # in the password as %2F %3F %23')
    if (this.unread.size < url.searchParams.size) throw this.problem('a parameter is given twice')
    this.scheme = url.protocol.slice(0, -1)
    this.host = url.hostname.replace(/^\[|\]$/g, '')
    this.port = url.port ? Number(url.port) : undefined
    this.user = this.decode(url.username)
    this.password = this.decode(url.password)
    this.path = this.decode(url.pathname.slice(1))
  }

  /** The parameters of these names in any spelling: `ssl-mode`, `ssl_mode` and `sslMode` are one. */
  take(...names: string[]): { name: string; value: string }[] {
    const found = [...this.unread].filter(([name]) => names.includes(plain(name)))
    for (const [name] of found) this.unread.delete(name)
    return found.map(([name, value]) => ({ name, value }))
  }

  /** What the value of each such parameter means. */
  choose<Meaning>(names: string[], meanings: Record<string, Meaning>): Meaning[] {
    return this.take(...names).map(({ name, value }) => {
      const known = Object.keys(meanings).find((spelling) => plain(spelling) === plain(value))
      if (!known) throw this.problem(`${name} must be one of ${Object.keys(meanings).join(', ')}`)
      return meanings[known]!
    })
  }

  /** A parameter that nothing has read might be the one that asks for encryption. */
  refuseUnread(): void {
    const [name] = this.unread.keys()
    if (name !== undefined) throw this.problem(`the parameter ${name} is not understood`)
  }

  problem(message: string): Error {
    return new Error(`${this.setting}: ${message}`)
  }

  private decode(part: string): string {
    try {
      return decodeURIComponent(part)
    } catch {
      throw this.problem('write % in the user, password or database as %25')
    }
  }
}

function plain(word: string): string {
  return word.toLowerCase().replaceAll(/[-_]/g, '')
}

/** Why a connection failed. A host with several addresses fails once for each, with no message of its own. */
export function connectionFault(error: Error): string {
  return error instanceof AggregateError ? error.errors.map(connectionFault).join(', ') : error.message.trim()
}
