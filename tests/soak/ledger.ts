// The history, kept small: whatever the soak can read is a number, and every write is a delta to some.
import type { Reply } from './driver.ts'

export const FRESH_MS = 1000
export const SEARCHABLE_MS = 2000

/** When the oldest request that is still open was sent. No reader can miss a write from well before it. */
export const horizon = { at: 0 }

export class Fact {
  private open: { delta: number; write: Write }[] = []
  private foldedAt = 0

  constructor(
    readonly name: string,
    private settled = 0,
  ) {}

  add(delta: number, write: Write) {
    this.open.push({ delta, write })
  }

  /** The least and the most that a reply may show. It must hold each write that is due, and may hold the rest. */
  range(reply: Pick<Reply, 'sentAt' | 'receivedAt' | 'process'>, allowanceMs = FRESH_MS) {
    if (this.open.length > 0 && this.foldedAt < horizon.at) this.fold()
    let [least, most] = [this.settled, this.settled]
    for (const { delta, write } of this.open) {
      if (write.possibleFrom > reply.receivedAt) continue
      const isOwn = allowanceMs === FRESH_MS && write.process === reply.process
      const isDue = write.acknowledgedAt + (isOwn ? 0 : allowanceMs) <= reply.sentAt
      if (isDue || delta < 0) least += delta
      if (isDue || delta > 0) most += delta
    }
    return { least, most }
  }

  private fold() {
    this.foldedAt = horizon.at
    this.open = this.open.filter(({ delta, write }) => {
      const isOld = write.acknowledgedAt + SEARCHABLE_MS < horizon.at
      if (isOld) this.settled += delta
      return !isOld && write.possibleFrom < Infinity
    })
  }
}

/** Made before its request is sent. One that is never acknowledged or refused stays possible for ever. */
export class Write {
  acknowledgedAt = Infinity
  /** The gateway process that is known to have committed it. */
  process: Reply['process'] | undefined

  constructor(
    deltas: (readonly [Fact, number])[],
    public possibleFrom = performance.now(),
  ) {
    for (const [fact, delta] of deltas) fact.add(delta, this)
  }

  /** A repeated request may only have found what an earlier one did, on another instance. */
  acknowledge({ receivedAt, process, isRepeat }: Reply) {
    if (receivedAt >= this.acknowledgedAt) return
    this.acknowledgedAt = receivedAt
    this.process = isRepeat ? undefined : process
  }

  /** The reply proves that it has happened, but not where. */
  witness(reply: Reply) {
    this.acknowledge({ ...reply, isRepeat: true })
  }

  refuse() {
    this.possibleFrom = Infinity
  }
}
