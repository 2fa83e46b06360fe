import { rmSync } from 'node:fs'
import { startDatabase } from './mysql-server.ts'
import { scratchFolder } from './servers.ts'

export default async function setup(project) {
  const folder = scratchFolder()
  const server = await startDatabase(folder)
  project.provide('mysqlUrl', server.url)
  return async () => {
    await server.stop()
    rmSync(folder, { recursive: true, force: true })
  }
}
