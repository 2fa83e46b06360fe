import { lookup } from 'node:dns/promises'
import { isIP, type LookupFunction } from 'node:net'
import ipaddr from 'ipaddr.js'
import { askNameServers } from './dns.ts'
import { ForbiddenAddress } from './outbound-error.ts'

const GLOBAL_IPV6 = ipaddr.parseCIDR('2000::/3')

/** Whether an IP address is on the open internet: not private, loopback, link-local, reserved or a tunnel. */
export function isPublic(address: string): boolean {
  const ip = ipaddr.process(address)
  return ip.range() === 'unicast' && (ip.kind() === 'ipv4' || ip.match(GLOBAL_IPV6))
}

const withoutBrackets = (host: string): string => host.replace(/[[\]]/g, '')

/** Keeps connections to the addresses that are public or listed. */
export class Guard {
  private readonly listed: Set<string>

  constructor(allowList: readonly string[]) {
    this.listed = new Set(allowList.map((entry) => withoutBrackets(entry.toLowerCase())))
  }

  /** For a socket with `autoSelectFamily`. One that is given an IP address looks nothing up, so that throws here. */
  lookupFor(url: URL): LookupFunction {
    const host = withoutBrackets(url.hostname)
    const port = url.port || (url.protocol === 'https:' ? '443' : '80')
    const isListed = (name: string): boolean => this.listed.has(`${name}:${port}`)
    const isAllowed = (address: string): boolean => isListed(host) || isListed(address) || isPublic(address)
    const refusal = (): Error =>
      new ForbiddenAddress(`${url.host} is a private address that OUTBOUND_ALLOW does not list`)
    if (isIP(host) && !isAllowed(host)) throw refusal()

    return (_host, _options, found) => {
      // A name that the operator lists may be one that only the hosts file or a search domain knows.
      const resolving = isListed(host) ? lookup(host, { all: true }) : askNameServers(host)
      resolving.then(
        (addresses) => {
          const allowed = addresses.filter(({ address }) => isAllowed(address))
          found(allowed.length > 0 ? null : refusal(), allowed)
        },
        (error: Error) => found(error, []),
      )
    }
  }
}
