import { startMariadb } from './servers.ts'

export default async function setup(project) {
  // No test cuts the power, so none needs to wait for the disk.
  const server = await startMariadb({
    flags: ['--innodb-flush-log-at-trx-commit=2', '--innodb-file-per-table=0'],
  })
  project.provide('mysqlUrl', server.url)
  return () => server.stop()
}
