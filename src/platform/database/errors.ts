import type { Error as DriverFault } from '@prisma/driver-adapter-utils'

/** Thrown by work that finds it has lost a race, to be run again from the start. */
export class LostRace extends Error {}

/** MySQL's deadlock, lock wait time-out and "record has changed since last read". */
const MYSQL_CONFLICTS = new Set(['1213', '1205', '1020'])
/** The MariaDB driver numbers its own errors from here. */
const FIRST_DRIVER_CODE = 45_000

/** What the driver said, whether Prisma wrapped it or not. */
function driverFault(error: unknown): DriverFault | undefined {
  const { meta, cause } = error as {
    meta?: { driverAdapterError?: { cause: DriverFault } }
    cause?: DriverFault
  }
  return meta?.driverAdapterError?.cause ?? cause
}

export function isConflict(error: unknown): boolean {
  return error instanceof LostRace || MYSQL_CONFLICTS.has(driverFault(error)?.originalCode ?? '')
}

export function isDuplicate(error: unknown): boolean {
  return driverFault(error)?.kind === 'UniqueConstraintViolation'
}

/** The database answered with an error, as opposed to not answering. */
export function isRejected(error: unknown): boolean {
  return Number(driverFault(error)?.originalCode) < FIRST_DRIVER_CODE
}

/** The adapter names a fault that it knows by its kind alone, such as "TableDoesNotExist". */
export function throwInDatabaseWords(error: Error): never {
  const fault = driverFault(error)
  if (fault?.originalMessage && error.message === fault.kind) error.message = fault.originalMessage
  throw error
}
