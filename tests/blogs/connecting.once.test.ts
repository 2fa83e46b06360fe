import { once } from 'node:events'
import { createServer } from 'node:http'
import { connect } from 'node:net'
import { setTimeout } from 'node:timers/promises'
import { expect, it, onTestFinished } from 'vitest'
import { startNameServer } from '../outbound/name-server.ts'
import { startProcess } from '../support/servers.ts'
import { startShop } from '../support/shop.ts'
import { answer, item, rss } from './blog-host.ts'
import { PATIENTLY } from './support.ts'

const BLOG_WITH_SHORT_QUEUE = `
  const server = http.createServer((request, response) => response.end(process.argv[1]))
  server.listen({ host: '127.0.0.1', port: 0, backlog: 1 }, () => console.log('port ' + server.address().port))`

// Linux drops a connection's first packet while the server's queue is full, and sends it again a second later.
it.runIf(process.platform === 'linux')('waits for an address that takes a second to connect', async () => {
  const far = await startProcess(
    [process.execPath, '-e', BLOG_WITH_SHORT_QUEUE, rss([item(1)])],
    /port (\d+)/,
  )
  onTestFinished(() => far.stop())
  const port = Number(far.url)
  const useless = createServer(answer(404))
  await once(useless.listen(port, '127.0.0.2'), 'listening')
  onTestFinished(() => useless.close().closeAllConnections())
  const { asked } = await startNameServer({ 'blog.test': ['127.0.0.1', '127.0.0.2'] })
  const shop = await startShop({ OUTBOUND_ALLOW: `127.0.0.1:${port},127.0.0.2:${port}` })

  far.process.kill('SIGSTOP')
  const queued = [connect(port, '127.0.0.1'), connect(port, '127.0.0.1')]
  await Promise.all(queued.map((socket) => once(socket, 'connect')))
  const subscribing = shop.staff.mutate(
    'subscribeBlog',
    { url: `http://blog.test:${port}/` },
    'blog { title }',
  )
  await expect.poll(() => asked.size, PATIENTLY).toBe(1)
  await setTimeout(400)
  far.process.kill('SIGCONT')
  queued.forEach((socket) => socket.destroy())
  expect(await subscribing).toEqual({ blog: { title: 'Low Tide' }, userErrors: [] })
})
