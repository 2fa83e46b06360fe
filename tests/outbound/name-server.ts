import { createSocket } from 'node:dgram'
import dns from 'node:dns/promises'
import { once } from 'node:events'
import { onTestFinished } from 'vitest'

const [HEADER_BYTES, TYPE_A, NO_SUCH_NAME] = [12, 1, 3]

/**
 * This process's only name server for the running test. `names` maps a name to its IPv4 address, or to null
 * for one that gets no answer. No question for a known name's IPv6 address gets one either.
 */
export async function startNameServer(names: Record<string, string | null>) {
  const asked = new Set<string>()
  const socket = createSocket('udp4', (query, { port, address }) => {
    const labels = []
    let end = HEADER_BYTES
    for (; query[end] > 0; end += query[end] + 1) {
      labels.push(query.toString('latin1', end + 1, end + 1 + query[end]))
    }
    const name = labels.join('.').toLowerCase()
    asked.add(name)
    const ip = names[name]
    if (ip === null || (ip && query.readUInt16BE(end + 1) !== TYPE_A)) return
    const header = [query[0], query[1], 0x81, 0x80 + (ip ? 0 : NO_SUCH_NAME), 0, 1, 0, ip ? 1 : 0, 0, 0, 0, 0]
    const record = ip
      ? [0xc0, HEADER_BYTES, 0, TYPE_A, 0, 1, 0, 0, 0, 0, 0, 4, ...ip.split('.').map(Number)]
      : []
    socket.send(Buffer.from([...header, ...query.subarray(HEADER_BYTES, end + 5), ...record]), port, address)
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
