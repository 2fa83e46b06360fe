import { once } from 'node:events'
import { createServer, type RequestListener } from 'node:http'
import type { AddressInfo } from 'node:net'

/** An HTTP server on loopback that plays an outside service, and remembers what it was asked. */
export async function startStandIn(answer: RequestListener) {
  const requests: { url: string; headers; at: number }[] = []
  const server = createServer((request, response) => {
    requests.push({ url: request.url!, headers: request.headers, at: performance.now() })
    answer(request, response)
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  const { port } = server.address() as AddressInfo
  const stop = () => {
    server.close()
    server.closeAllConnections()
  }
  return { url: `http://127.0.0.1:${port}`, host: `127.0.0.1:${port}`, port, requests, server, stop }
}

/** Sends its headers, and then `chunk` at every interval, for ever. */
export function endless(chunk: string | Buffer, intervalMs: number): RequestListener {
  return (_request, response) => {
    const timer = setInterval(() => response.writableNeedDrain || response.write(chunk), intervalMs)
    response.on('close', () => clearInterval(timer))
  }
}
