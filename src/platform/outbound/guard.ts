import { lookup } from 'node:dns/promises'
import ipaddr from 'ipaddr.js'
import { buildConnector } from 'undici'
import { ForbiddenAddress } from './outbound-error.ts'

const GLOBAL_IPV6 = ipaddr.parseCIDR('2000::/3')

/** Whether an IP address is on the open internet: not private, loopback, link-local, reserved or a tunnel. */
export function isPublic(address: string): boolean {
  const ip = ipaddr.process(address)
  return ip.range() === 'unicast' && (ip.kind() === 'ipv4' || ip.match(GLOBAL_IPV6))
}

/** Resolves a name once, and connects only to those of its addresses that are public or listed. */
export function guardedConnector(allowList: readonly string[]): buildConnector.connector {
  const listed = new Set(allowList.map((entry) => entry.toLowerCase().replace(/[[\]]/g, '')))

  async function connectorFor(target: buildConnector.Options): Promise<buildConnector.connector> {
    const port = target.port || (target.protocol === 'https:' ? '443' : '80')
    const isListed = (host: string): boolean => listed.has(`${host}:${port}`)
    const addresses = (await lookup(target.hostname, { all: true })).filter(
      ({ address }) => isPublic(address) || isListed(address) || isListed(target.hostname),
    )
    if (addresses.length === 0) {
      throw new ForbiddenAddress(`${target.host} is a private address that OUTBOUND_ALLOW does not list`)
    }
    return buildConnector({
      autoSelectFamily: true,
      lookup: (_name, _options, found) => found(null, addresses),
    })
  }

  return (target, connected) => {
    connectorFor(target)
      .then((connect) => connect(target, connected))
      .catch((error: Error) => connected(error, null))
  }
}
