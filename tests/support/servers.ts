// Throwaway servers on loopback, for the tests and the benchmarks.
import { execFileSync, spawn, spawnSync, type ChildProcess } from 'node:child_process'
import { once } from 'node:events'
import { existsSync, mkdtempSync, rmSync } from 'node:fs'
import { tmpdir, userInfo } from 'node:os'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import getPort from 'get-port'

export const CLI = fileURLToPath(new URL('../../dist/src/main.js', import.meta.url))

export interface Server {
  url: string
  process: ChildProcess
  stop(signal?: NodeJS.Signals): Promise<void>
}

/** Whether tests can use this program. With REQUIRE_SERVICES=1 they must. */
export function isInstalled(program: string): boolean {
  if (!spawnSync(program, ['--version']).error) return true
  if (process.env.REQUIRE_SERVICES === '1')
    throw new Error(`REQUIRE_SERVICES=1, but ${program} is not on the PATH.`)
  console.warn(`${program} is not on the PATH, so the tests that need it are skipped.`)
  return false
}

export function scratchFolder(): string {
  return mkdtempSync(join(tmpdir(), 'shelfgate-'))
}

/** Starts a program and waits until its output matches `ready`, whose first group is its address. */
export async function startProcess(
  [command, ...args]: string[],
  ready: RegExp,
  options = {},
): Promise<Server & { output(): string }> {
  const child = spawn(command!, args, { stdio: ['ignore', 'pipe', 'pipe'], ...options })
  const exited = once(child, 'exit')
  let output = ''
  const url = await new Promise<string>((resolve, reject) => {
    const onOutput = (chunk: Buffer) => {
      output = (output + chunk).slice(-100_000)
      const match = ready.exec(output)
      if (match) resolve(match[1] ?? '')
    }
    child.stdout!.on('data', onOutput)
    child.stderr!.on('data', onOutput)
    exited.then(() => reject(new Error(`${command} ended before it was ready:\n${output}`)), reject)
  })
  const stop = async (signal: NodeJS.Signals = 'SIGKILL') => {
    child.kill(signal)
    await exited
  }
  return { url, process: child, stop, output: () => output }
}

export async function startRedis(port?: number): Promise<Server & { port: number }> {
  port ??= await getPort({ host: '127.0.0.1' })
  const command = ['redis-server', '--port', String(port), '--bind', '127.0.0.1', '--save', '']
  return { ...(await startProcess(command, /Ready to accept/)), url: `redis://127.0.0.1:${port}`, port }
}

/** Its address names no database. Without a `folder`, its data ends with it. */
export async function startMariadb({
  folder = '',
  flags = [] as string[],
  port = 0,
  prefix = [] as string[],
} = {}): Promise<Server> {
  const home = folder || scratchFolder()
  port ||= await getPort({ host: '127.0.0.1' })
  // A starting server deletes every temporary table in its tmpdir, also another server's.
  const common = [
    '--no-defaults',
    `--datadir=${home}/data`,
    `--tmpdir=${home}`,
    `--user=${userInfo().username}`,
  ]
  if (!existsSync(`${home}/data`)) {
    execFileSync(
      'mariadb-install-db',
      [...common, '--auth-root-authentication-method=normal', '--skip-test-db'],
      { stdio: 'pipe' },
    )
  }
  const network = [
    `--port=${port}`,
    `--socket=${home}/socket`,
    '--bind-address=127.0.0.1',
    '--max-connections=500',
  ]
  const server = await startProcess(
    [...prefix, 'mariadbd', ...common, ...network, ...flags],
    /ready for connections/,
  )
  return {
    ...server,
    url: `mysql://root@127.0.0.1:${port}`,
    async stop(signal) {
      await server.stop(signal)
      if (!folder) rmSync(home, { recursive: true, force: true })
    },
  }
}

/** `shelfgate serve` as a process of its own, which can be paused or killed. */
export function startGatewayProcess(
  env: NodeJS.ProcessEnv,
  { prefix = [] as string[], command = 'serve' } = {},
) {
  const options = { cwd: tmpdir(), env: { PATH: process.env.PATH, PORT: '0', ...env } }
  return startProcess([...prefix, process.execPath, CLI, command], /(http:\/\/\S+\/graphql)\s/, options)
}
