// The servers of a soak, all on loopback. Each keeps its address when it is started again.
import { randomInt } from 'node:crypto'
import { once } from 'node:events'
import { chmodSync, createWriteStream, mkdirSync, rmSync } from 'node:fs'
import { connect, createServer, type AddressInfo } from 'node:net'
import { pipeline } from 'node:stream'
import getPort, { portNumbers } from 'get-port'
import { createConnection } from 'mariadb'
import { Pool } from 'undici'
import { onClose } from '../../bench/support/cleanup.ts'
import { startDatabase } from '../support/mysql-server.ts'
import { startOpenSearch } from '../support/opensearch.ts'
import { scratchFolder, startProcess, startRedis, type Server } from '../support/servers.ts'
import { traffic } from './driver.ts'
import { check, run } from './findings.ts'
import { copyOfGateway, takeOut } from './guards.ts'
import type { Trouble } from './timeline.ts'

/** These shorten its start, of which a run has several. */
const JAVA_OPTIONS = `-Xms512m -Xmx512m -XX:TieredStopAtLevel=1 -XX:-AlwaysPreTouch -XX:-UseG1GC -XX:+UseSerialGC`

export class Service {
  server!: Server
  isUp = false
  private launching: Promise<Server> | undefined

  constructor(
    readonly name: Trouble,
    private readonly launch: () => Promise<Server>,
  ) {
    onClose(async () => (await this.launching?.catch(() => {})) && this.stop())
  }

  async start() {
    if (run.isOver) throw new Error('The run is over.')
    this.server = await (this.launching = this.launch())
    this.isUp = true
    this.server.process.on('exit', () => check('available', !this.isUp, () => `${this.name} ended by itself`))
    return this
  }

  async stop(signal?: NodeJS.Signals) {
    this.isUp = false
    await this.server.stop(signal)
  }
}

export type Instance = Service & { name: 'A' | 'B'; pool: Pool }
export type Stack = Awaited<ReturnType<typeof startStack>>

/** Below the ports that the system hands out, so that nothing takes it while its server is down. */
const freePort = () => getPort({ host: '127.0.0.1', port: portNumbers(randomInt(20_000, 30_000), 32_000) })
const portOf = ({ server }: Service) => Number(new URL(server.url).port)

export async function startStack(settings: object, withoutGuards: string[], logFile: string) {
  const folder = scratchFolder()
  onClose(() => rmSync(folder, { recursive: true, force: true }))
  // OpenSearch may run as another user.
  chmodSync(folder, 0o755)
  mkdirSync(`${folder}/database`)
  const cli = copyOfGateway(`${folder}/gateway`)
  for (const guard of withoutGuards) takeOut(guard, `${folder}/gateway`)

  const [databasePort, redisPort] = [await freePort(), await freePort()]
  const openSearch = new Service('OpenSearch', () =>
    startOpenSearch({ folder: `${folder}/opensearch`, javaOptions: JAVA_OPTIONS }),
  )
  // Nothing waits for it but its own faults.
  void openSearch.start()
  const [redis, database] = await Promise.all([
    new Service('Redis', () => startRedis(redisPort)).start(),
    new Service('database', () => startDatabase(`${folder}/database`, { port: databasePort })).start(),
  ])
  const openDatabase = (name: string) =>
    createConnection({
      host: '127.0.0.1',
      port: databasePort,
      user: 'root',
      database: name,
      connectTimeout: 60_000,
      bigIntAsNumber: true,
      decimalAsNumber: true,
    })
  const admin = await openDatabase('mysql')
  await admin.query('CREATE DATABASE shop').finally(() => admin.end())

  const env = {
    ...settings,
    DATA_DIR: folder,
    DATABASE_URL: `${database.server.url}/shop`,
    REDIS_URL: redis.server.url,
    OPENSEARCH_URL: await steadyAddress(openSearch),
  }
  const log = createWriteStream(logFile)
  async function startInstance(name: 'A' | 'B') {
    const PORT = await freePort()
    const service = new Service(name, async () => {
      const options = { cwd: folder, env: { ...env, PORT } }
      const server = await startProcess([process.execPath, cli, 'serve'], /(http:\S+)\/graphql\s/, options)
      for (const output of [server.process.stdout!, server.process.stderr!])
        output
          .removeAllListeners('data')
          .on('data', (lines) => log.write(`${name} ${Math.round(performance.now())} ${lines}`))
      return server
    })
    await service.start()
    return Object.assign(service, { name, pool: new Pool(`http://127.0.0.1:${PORT}`) })
  }
  const instances = await Promise.all([startInstance('A'), startInstance('B')])
  return {
    instances,
    database,
    redis,
    openSearch,
    openDatabase: () => openDatabase('shop'),
  }
}

/** Forwards to a server that takes a new port at each start. */
async function steadyAddress(service: Service) {
  const front = createServer({ noDelay: true }, (client) => {
    if (!service.isUp) return client.destroy()
    client.on('data', (bytes) => (traffic.clusterSearches += Number(bytes.includes('/_msearch'))))
    pipeline(client, connect({ host: '127.0.0.1', port: portOf(service), noDelay: true }), client, () => {})
  })
  await once(front.listen(0, '127.0.0.1'), 'listening')
  return `http://127.0.0.1:${(front.address() as AddressInfo).port}`
}
