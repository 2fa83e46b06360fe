import { execFile } from 'node:child_process'
import { resolve } from 'node:path'
import { promisify } from 'node:util'

/** Runs a development dependency's command, and fails with its output. */
export async function runTool(name, args, cwd = '.') {
  await promisify(execFile)(resolve('node_modules/.bin', name), args, { cwd }).catch((error) => {
    throw new Error(`${error.message}${error.stdout}`)
  })
}
