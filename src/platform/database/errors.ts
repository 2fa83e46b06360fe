import type { Error as DriverFault } from '@prisma/driver-adapter-utils'

/** Thrown by work that finds it has lost a race, to be run again from the start. */
export class LostRace extends Error {}

/** MySQL's deadlock, lock wait time-out and "record has changed since last read". */
const MYSQL_CONFLICTS = new Set(['1213', '1205', '1020'])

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
