import type { LookupAddress } from 'node:dns'
import dns from 'node:dns/promises'
import { setTimeout as sleep } from 'node:timers/promises'

/** Some name servers never answer for IPv6. RFC 8305 gives the other family this long. */
const IPV6_WAIT_MS = 50

/**
 * Asks the name servers from the event loop. The system's resolver takes one of two threads for each
 * name, so two names that get no answer would hold up every other, the database's too.
 */
export async function askNameServers(name: string): Promise<LookupAddress[]> {
  // Name servers need not know these (RFC 6761).
  if (/(^|\.)localhost\.?$/.test(name)) return dns.lookup('localhost', { all: true })
  const ipv6 = dns.resolve6(name).catch(() => [])
  const addresses = await dns.resolve4(name).then(
    async (ipv4) => [...ipv4, ...(await Promise.race([ipv6, sleep(IPV6_WAIT_MS, [])]))],
    async (error: unknown) => {
      if ((await ipv6).length === 0) throw error
      return ipv6
    },
  )
  return addresses.map((address) => ({ address, family: address.includes(':') ? 6 : 4 }))
}
