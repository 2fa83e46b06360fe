import { randomUUID } from 'node:crypto'
import type { Logger } from 'pino'
import type { Database, Queries } from '../database/database.ts'
import { RawQueries } from '../database/raw-queries.ts'
import { empty, join, sql, valuesOf } from '../database/sql.ts'
import type { Redis } from '../redis.ts'
import { ChangeHistory, type Stamp } from './change-history.ts'

const POLL_MS = 200
/** The least time between two polls or two nudges, however many writes there are. */
const NUDGE_MS = 20
/** Under the promised second, by what a request takes to be answered. */
const TRUST_MS = 900
const GAP_PATIENCE_MS = 500
const KEPT_CHANGES = 5000

interface LogRow {
  id: number | bigint
  tags: string
  prunedTo: bigint
}

/** Writes the log of which tags changed, and follows what every instance has written there. */
export class ChangeLog {
  private readonly history = new ChangeHistory()
  private readonly instance = randomUUID()
  /** Ids are handed out before the commit. These were passed over, since the given time. */
  private readonly gaps = new Map<number, number>()
  private readTo = 0
  private prunedTo = 0
  /** When the last successful poll began. */
  private heardAt = -Infinity
  private polling = Promise.resolve()
  private tidying: Promise<void> | undefined
  private nextPoll: NodeJS.Timeout | undefined
  private nextNudge: NodeJS.Timeout | undefined
  private nudged = false
  private stopped = false

  private constructor(
    private readonly database: Database,
    private readonly redis: Redis | undefined,
    private readonly log: Logger,
  ) {}

  static async follow(database: Database, redis: Redis | undefined, log: Logger): Promise<ChangeLog> {
    const changes = new ChangeLog(database, redis, log)
    await changes.poll()
    changes.schedulePoll()
    redis?.subscribe('changes', (sender) => changes.onNudge(sender))
    return changes
  }

  /** Take this before a read, and keep it with what was read. */
  get position(): number {
    return this.history.position
  }

  get latest(): number {
    return this.history.latest
  }

  get isHeard(): boolean {
    return performance.now() - this.heardAt < TRUST_MS
  }

  /** As far as this instance knows, which is far enough only while the log `isHeard`. */
  isUnchanged(stamp: Stamp): boolean {
    return this.history.isUnchanged(stamp)
  }

  async append(db: Queries, tags: string[]): Promise<number> {
    const data = { tags: JSON.stringify(tags) }
    if (db instanceof RawQueries) return db.insert(sql`INSERT INTO changes ${valuesOf([data])}`)
    const { id } = await db.change.create({ data, select: { id: true } })
    return Number(id)
  }

  /** This instance's own change counts at once; the others get a nudge to poll for it. */
  committed(id: number, tags: Iterable<string>): void {
    this.history.learn(id, tags)
    if (!this.redis || this.nextNudge) return
    this.redis.publish('changes', this.instance)
    this.nextNudge = setTimeout(() => (this.nextNudge = undefined), NUDGE_MS).unref()
  }

  async stop(): Promise<void> {
    this.stopped = true
    clearTimeout(this.nextPoll)
    await this.polling
    await this.tidying
  }

  private onNudge(sender: string): void {
    if (sender === this.instance || this.nudged) return
    this.nudged = true
    if (this.nextPoll) this.schedulePoll()
  }

  private schedulePoll(): void {
    clearTimeout(this.nextPoll)
    if (this.stopped) return
    const pollAndGoOn = (): void => {
      this.nextPoll = undefined
      this.nudged = false
      this.polling = this.poll()
        .catch((error: unknown) => this.log.warn({ err: error }, 'Could not read the change log'))
        .then(() => this.schedulePoll())
    }
    this.nextPoll = setTimeout(pollAndGoOn, this.nudged ? NUDGE_MS : POLL_MS).unref()
  }

  private async poll(): Promise<void> {
    const { history, gaps } = this
    const startedAt = performance.now()
    const orInGaps = gaps.size > 0 ? sql`OR id IN (${join([...gaps.keys()])})` : empty
    const rows = await this.database.express.$queryRaw<LogRow[]>`
      SELECT id, tags, (SELECT pruned_to FROM shop) AS prunedTo
      FROM changes WHERE id > ${this.readTo} ${orInGaps} ORDER BY id`

    // Pruning leaves the newest rows, so whoever missed a pruned one gets a row here that says so.
    if (rows[0]) this.prunedTo = Number(rows[0].prunedTo)
    if (this.prunedTo > history.position) history.skipTo(this.prunedTo)
    for (const row of rows) history.learn(Number(row.id), JSON.parse(row.tags) as string[])

    const readTo = Math.max(this.readTo, Number(rows.at(-1)?.id ?? 0))
    for (let id = Math.max(this.readTo, history.position) + 1; id < readTo; id++) gaps.set(id, startedAt)
    for (const id of gaps.keys()) if (history.knows(id)) gaps.delete(id)
    this.readTo = readTo
    this.heardAt = startedAt

    this.tidying ??= this.closeOldGaps()
      .then(() => this.prune())
      .catch((error: unknown) => this.log.debug({ err: error }, 'Could not tidy the change log'))
      .finally(() => (this.tidying = undefined))
  }

  /**
   * A gap is a transaction that rolled back or one that is slow, and no waiting tells which. Writing an
   * empty change under its id does: that succeeds only if the transaction can never commit.
   */
  private async closeOldGaps(): Promise<void> {
    const old = [...this.gaps].filter(([, since]) => performance.now() - since > GAP_PATIENCE_MS)
    if (old.length === 0) return
    const { client, dialect } = this.database
    await client.$executeRaw`${dialect.insertIgnore} changes ${valuesOf(old.map(([id]) => ({ id, tags: '[]' })))}`
  }

  private async prune(): Promise<void> {
    const upTo = this.history.position - KEPT_CHANGES
    if (upTo - this.prunedTo < KEPT_CHANGES / 5) return
    await this.database.transaction(async (db) => {
      await db.shop.updateMany({ where: { prunedTo: { lt: upTo } }, data: { prunedTo: upTo } })
      await db.change.deleteMany({ where: { id: { lte: upTo } } })
    })
    this.prunedTo = Math.max(this.prunedTo, upTo)
  }
}
