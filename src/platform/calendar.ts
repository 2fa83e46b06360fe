import { DateTime } from 'luxon'

/** One day of the shop's calendar. */
export interface Day {
  /** YYYY-MM-DD. */
  date: string
  startsAt: number
  /** The start of the next day. */
  endsAt: number
}

/** Tells the days of one time zone, whatever the zone of the process. */
export class Calendar {
  private latest: Day = { date: '', startsAt: 0, endsAt: 0 }

  constructor(readonly zone: string) {}

  dayAt(time: number): Day {
    // Zone arithmetic is slow, and nearly every call asks for today.
    if (time < this.latest.startsAt || time >= this.latest.endsAt) {
      const start = DateTime.fromMillis(time, { zone: this.zone }).startOf('day')
      const endsAt = start.plus({ days: 1 }).startOf('day').toMillis()
      this.latest = { date: start.toISODate()!, startsAt: start.toMillis(), endsAt }
    }
    return this.latest
  }
}
