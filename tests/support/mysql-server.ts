import { execFileSync } from 'node:child_process'
import { existsSync } from 'node:fs'
import { userInfo } from 'node:os'
import getPort from 'get-port'
import { startMariadb, startProcess, type Server } from './servers.ts'

// No test cuts the power, so none needs to wait for the disk.
const QUICK = ['--innodb-flush-log-at-trx-commit=2', '--innodb-file-per-table=0']

/** MariaDB, or MySQL itself when TEST_MYSQLD is the path of its `mysqld`. Its data stays in `folder`. */
export async function startDatabase(
  folder: string,
  { flags = [] as string[], port = 0 } = {},
): Promise<Server> {
  const mysqld = process.env.TEST_MYSQLD
  if (!mysqld) return startMariadb({ folder, port, flags: [...QUICK, ...flags] })

  port ||= await getPort({ host: '127.0.0.1' })
  const common = ['--no-defaults', `--datadir=${folder}/data`, `--user=${userInfo().username}`, ...QUICK]
  if (!existsSync(`${folder}/data`))
    execFileSync(mysqld, [...common, '--initialize-insecure'], { stdio: 'pipe' })
  const network = [`--port=${port}`, `--socket=${folder}/socket`, '--bind-address=127.0.0.1', '--mysqlx=OFF']
  // Tests read query plans in the form that MariaDB shares, which newer versions give only on request.
  const plans = '--loose-explain-json-format-version=1'
  const server = await startProcess(
    [mysqld, ...common, ...network, '--max-connections=500', '--sync-binlog=0', plans, ...flags],
    /ready for connections/,
  )
  return { ...server, url: `mysql://root@127.0.0.1:${port}` }
}
