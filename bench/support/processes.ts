import { readFileSync } from 'node:fs'
import { fileURLToPath } from 'node:url'
import { createSigner } from 'fast-jwt'
import { startGatewayProcess, startProcess, startRedis, type Server } from '../../tests/support/servers.ts'
import { onClose } from './cleanup.ts'

export const JWT_SECRET = 'a-secret-that-only-the-benchmarks-use'

/** The server under test has one core. wrk and the database share the other. */
export const ON_SERVER_CORE = ['taskset', '-c', '0']
export const ON_CLIENT_CORE = ['taskset', '-c', '1']

export const tokenOf = createSigner({ key: JWT_SECRET })

export interface Contender {
  name: string
  url: string
  pid: number
}

function enter(name: string, server: Server): Contender {
  onClose(() => server.stop())
  return { name, url: server.url, pid: server.process.pid! }
}

export async function startShelfgate(env: NodeJS.ProcessEnv, name = 'Shelfgate'): Promise<Contender> {
  return enter(
    name,
    await startGatewayProcess({ NODE_ENV: 'production', ...env }, { prefix: ON_SERVER_CORE }),
  )
}

/** Runs a file of bench/peers, which prints its address when it listens. */
export async function startPeer(name: string, file: string, env: NodeJS.ProcessEnv): Promise<Contender> {
  const script = fileURLToPath(new URL(`../peers/${file}`, import.meta.url))
  const options = { env: { PATH: process.env.PATH, NODE_ENV: 'production', ...env } }
  return enter(
    name,
    await startProcess([...ON_SERVER_CORE, process.execPath, script], /(http:\/\/\S+)\s/, options),
  )
}

export async function redisUrl(): Promise<string> {
  const redis = await startRedis()
  onClose(() => redis.stop())
  return redis.url
}

/** The most resident memory that the process has had. */
export const peakMegabytes = (pid: number): number => megabytesOf(pid, 'VmHWM')
export const residentMegabytes = (pid: number): number => megabytesOf(pid, 'VmRSS')

function megabytesOf(pid: number, figure: string): number {
  const status = readFileSync(`/proc/${pid}/status`, 'utf8')
  return Math.round(Number(new RegExp(`${figure}:\\s*(\\d+)`).exec(status)![1]) / 1024)
}
