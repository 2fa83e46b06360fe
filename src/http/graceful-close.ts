import type { Server, ServerResponse } from 'node:http'
import { Server as SocketServer } from 'node:net'

const PATIENCE_MS = 20_000

/** Stops listening, lets the open requests finish, then ends every connection, idle or not. */
export function gracefulClose(server: Server): () => Promise<void> {
  let open = 0
  let onDrained: (() => void) | undefined
  const finish = (): void => {
    if (--open === 0) onDrained?.()
  }
  server.prependListener('request', (_request, response: ServerResponse) => {
    open++
    response.on('close', finish)
  })

  return async () => {
    // The HTTP server's own `close` would cut off a reply that a slow client is still reading.
    SocketServer.prototype.close.call(server)
    let patience: NodeJS.Timeout | undefined
    if (open > 0) {
      await new Promise<void>((resolve) => {
        onDrained = resolve
        patience = setTimeout(resolve, PATIENCE_MS)
      })
    }
    clearTimeout(patience)
    server.close().closeAllConnections()
  }
}
