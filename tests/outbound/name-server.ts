import { createSocket } from 'node:dgram'
import dns from 'node:dns/promises'
import { once } from 'node:events'
import { onTestFinished } from 'vitest'

const [HEADER_BYTES, TYPE_A, NO_SUCH_NAME] = [12, 1, 3]

/**
 * This process's only name server for the running test. `names` maps a name to its IPv4 addresses, or to null
 * for one that gets no answer. No question for a known name's IPv6 address gets one either.
 */
export async function startNameServer(names: Record<string, string[] | null>) {
  const asked = new Set<string>()
  const socket = createSocket('udp4', (query, { port, address }) => {
    const labels = []
    let end = HEADER_BYTES
    for (; query[end] > 0; end += query[end] + 1) {
      labels.push(query.toString('latin1', end + 1, end + 1 + query[end]))
    }
    const name = labels.join('.').toLowerCase()
    asked.add(name)
    const ips = names[name]
    if (ips === null || (ips && query.readUInt16BE(end + 1) !== TYPE_A)) return
    const code = ips ? 0 : NO_SUCH_NAME
    const header = [query[0], query[1], 0x81, 0x80 + code, 0, 1, 0, ips?.length ?? 0, 0, 0, 0, 0]
    const start = [0xc0, HEADER_BYTES, 0, TYPE_A, 0, 1, 0, 0, 0, 0, 0, 4]
    const records = (ips ?? []).flatMap((ip) => [...start, ...ip.split('.').map(Number)])
    socket.send(Buffer.from([...header, ...query.subarray(HEADER_BYTES, end + 5), ...records]), port, address)
  })
  await once(socket.bind(0, '127.0.0.1'), 'listening')
  const servers = dns.getServers()
  dns.setServers([`127.0.0.1:${socket.address().port}`])
  onTestFinished(() => {
    dns.setServers(servers)
    socket.close()
  })
  return { asked }
}
