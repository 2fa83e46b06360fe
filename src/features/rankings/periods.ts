import { DateTime } from 'luxon'
import type { Calendar } from '../../platform/calendar.ts'

const UNITS = { DAY: 'day', WEEK: 'week', MONTH: 'month', YEAR: 'year' } as const

export type PeriodKind = keyof typeof UNITS
export const PERIOD_KINDS = Object.keys(UNITS) as PeriodKind[]

/** A run of the shop's days. Dates are YYYY-MM-DD, and carry no zone. */
export interface Period {
  kind: PeriodKind
  /** Names it in the table `sales`, as "W2027-03-01". */
  key: string
  from: string
  /** Its last day. */
  to: string
}

const parse = (date: string): DateTime => DateTime.fromMillis(Date.parse(date), { zone: 'utc' })

export function periodOn(kind: PeriodKind, date: string): Period {
  const day = parse(date)
  const from = day.startOf(UNITS[kind]).toISODate()!
  return { kind, key: kind[0]! + from, from, to: day.endOf(UNITS[kind]).toISODate()! }
}

export function addDays(date: string, days: number): string {
  return parse(date).plus({ days }).toISODate()!
}

export function periodBefore({ kind, from }: Period): Period {
  return periodOn(kind, addDays(from, -1))
}

/** The periods of one kind that hold any day from `from` to `to`, in order. */
export function periodsOver(kind: PeriodKind, { from, to }: Pick<Period, 'from' | 'to'>): Period[] {
  const periods: Period[] = []
  for (let date = from; date <= to; date = addDays(periods.at(-1)!.to, 1)) periods.push(periodOn(kind, date))
  return periods
}

/** The `count` dates that end with `last`, in order. */
export function datesUpTo(last: string, count: number): string[] {
  return Array.from({ length: count }, (_, index) => addDays(last, index + 1 - count))
}

/** From the period's first moment in the shop's zone, up to the first one after it. */
export function timesOf({ from, to }: Period, { zone }: Calendar): { startsAt: number; endsAt: number } {
  // Where the clock repeats midnight, the day begins at the first.
  const startOf = (date: string): number =>
    Math.min(...DateTime.fromISO(date, { zone }).getPossibleOffsets().map(Number))
  return { startsAt: startOf(from), endsAt: startOf(addDays(to, 1)) }
}
