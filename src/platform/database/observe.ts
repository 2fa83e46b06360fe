import type { SqlDriverAdapterFactory, SqlQuery, SqlQueryable } from '@prisma/driver-adapter-utils'

/** Stands around every SQL statement, and runs it. */
export type StatementObserver = <Result>(statement: SqlQuery, run: () => Promise<Result>) => Promise<Result>

export function observed(
  factory: SqlDriverAdapterFactory,
  observer: StatementObserver,
): SqlDriverAdapterFactory {
  function watch<Target extends SqlQueryable>(target: Target): Target {
    const queryRaw = target.queryRaw.bind(target)
    const executeRaw = target.executeRaw.bind(target)
    target.queryRaw = (statement) => observer(statement, () => queryRaw(statement))
    target.executeRaw = (statement) => observer(statement, () => executeRaw(statement))
    return target
  }

  return {
    provider: factory.provider,
    adapterName: factory.adapterName,
    async connect() {
      const adapter = watch(await factory.connect())
      const startTransaction = adapter.startTransaction.bind(adapter)
      adapter.startTransaction = async (isolation) => watch(await startTransaction(isolation))
      return adapter
    },
  }
}
