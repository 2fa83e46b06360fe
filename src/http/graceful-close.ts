import { once } from 'node:events'
import type { IncomingMessage, Server, ServerResponse } from 'node:http'
import { Server as SocketServer, type Socket } from 'node:net'

const PATIENCE_MS = 20_000

/** Stops listening, and ends each connection as soon as its open request, if it has one, is answered. */
export function gracefulClose(server: Server): () => Promise<void> {
  const latestResponses = new Map<Socket, ServerResponse | undefined>()
  server.on('connection', (socket: Socket) => {
    latestResponses.set(socket, undefined)
    socket.on('close', () => latestResponses.delete(socket))
  })
  server.on('request', ({ socket }: IncomingMessage, response: ServerResponse) => {
    latestResponses.set(socket, response)
  })

  return async () => {
    // The HTTP server's own `close` cuts off a reply that a slow client is still reading, and waits
    // for a connection that has never sent a byte.
    SocketServer.prototype.close.call(server)
    for (const [socket, response] of latestResponses) {
      if (!response || response.writableFinished) socket.destroy()
      else response.on('finish', () => latestResponses.get(socket) === response && socket.destroySoon())
    }
    const patience = setTimeout(() => server.closeAllConnections(), PATIENCE_MS)
    await once(server, 'close')
    clearTimeout(patience)
    // It still has a timer to stop.
    server.close()
  }
}
