import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { closeSync, openSync } from 'node:fs'
import { CLI } from '../../tests/support/servers.ts'
import { onClose } from './cleanup.ts'
import { peakMegabytes } from './processes.ts'

/** From the start of the process to its end. */
export async function timeCommand(args: string[], env: NodeJS.ProcessEnv, output = '/dev/null') {
  const stdout = openSync(output, 'w')
  const startedAt = performance.now()
  const child = spawn(process.execPath, [CLI, ...args], {
    cwd: env.DATA_DIR,
    env,
    stdio: ['ignore', stdout, 'inherit'],
  })
  onClose(() => child.kill())
  let megabytes = 0
  const watch = setInterval(() => {
    try {
      megabytes = peakMegabytes(child.pid!)
    } catch {
      // The process has just ended.
    }
  }, 50)
  const [status] = await once(child, 'exit')
  clearInterval(watch)
  closeSync(stdout)
  if (status !== 0) throw new Error(`shelfgate ${args[0]} failed.`)
  return { seconds: (performance.now() - startedAt) / 1000, megabytes }
}
