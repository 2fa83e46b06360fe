import type { IncomingMessage } from 'node:http'
import { isIP } from 'node:net'
import ipaddr from 'ipaddr.js'
import proxyAddress from 'proxy-addr'

type Trust = (address: string, hop: number) => boolean

/** Names the sender of a request. `X-Forwarded-For` counts only as far as `TRUST_PROXY` vouches for it. */
export function clientAddress(trustProxy = 'false'): (request: IncomingMessage) => string {
  const peerOf = ({ socket: { remoteAddress = '' } }: IncomingMessage): string =>
    remoteAddress.includes('.') || !remoteAddress ? remoteAddress : subscriberOf(remoteAddress)
  if (/^(false|0)$/i.test(trustProxy)) return peerOf

  const trust = trustOf(trustProxy)
  return (request) => {
    const address = proxyAddress(request, trust)
    return isIP(address) ? subscriberOf(address) : peerOf(request)
  }
}

function trustOf(setting: string): Trust {
  // "true" is one proxy, not all: a client can write whatever it likes at the start of the header.
  const hops = /^true$/i.test(setting) ? 1 : Number(setting)
  if (Number.isInteger(hops) && hops > 0) return (_, hop) => hop < hops
  try {
    return proxyAddress.compile(setting.split(',').map((part) => part.trim()))
  } catch {
    throw new Error(
      'TRUST_PROXY: must be true, a number of proxies, or addresses and subnets such as 10.0.0.0/8',
    )
  }
}

/** One IPv6 subscriber has a whole /64 to send from. */
function subscriberOf(text: string): string {
  const address = ipaddr.process(text.split('%')[0]!)
  return address.toByteArray().slice(0, 8).join('.')
}
