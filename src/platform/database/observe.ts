import type { SqlDriverAdapter, SqlQuery, SqlQueryable } from '@prisma/driver-adapter-utils'

/** Stands around every SQL statement, and runs it. */
export type StatementObserver = <Result>(statement: SqlQuery, run: () => Promise<Result>) => Promise<Result>

export function observed(adapter: SqlDriverAdapter, observer: StatementObserver): SqlDriverAdapter {
  function watch<Target extends SqlQueryable>(target: Target): Target {
    const queryRaw = target.queryRaw.bind(target)
    const executeRaw = target.executeRaw.bind(target)
    target.queryRaw = (statement) => observer(statement, () => queryRaw(statement))
    target.executeRaw = (statement) => observer(statement, () => executeRaw(statement))
    return target
  }

  const startTransaction = adapter.startTransaction.bind(adapter)
  adapter.startTransaction = async (isolation) => watch(await startTransaction(isolation))
  return watch(adapter)
}
