import { Refusal } from '../refusal.ts'
import type { Shop } from '../shop.ts'
import type { Claim, Outcome } from './job-rows.ts'
import { JobFailure, ScheduledJob } from './job.ts'

const MAX_ERROR_LENGTH = 1000

/** Runs a claimed job, and says what follows from it. Never throws. */
export async function attempt(shop: Shop, claim: Claim, signal: AbortSignal): Promise<Outcome> {
  const { id, kind, attempts } = claim
  // Counted from the start of this run, so that a time which passes during it is not missed.
  const nextRun = kind instanceof ScheduledJob ? kind.nextRun(shop, claim.claimedAt) : null
  try {
    await kind.run(shop, JSON.parse(claim.payload), signal)
    return nextRun === null ? { id } : { id, next: { runAt: nextRun, attempts: 0 } }
  } catch (error) {
    if (signal.aborted) return handBack(shop, claim)
    const isExpected = error instanceof JobFailure || error instanceof Refusal
    const reason = isExpected ? error.message.slice(0, MAX_ERROR_LENGTH) : 'An internal error: see the log.'
    shop.log.warn(
      { job: kind.name, id, attempts, ...(isExpected ? { reason } : { err: error }) },
      'A job failed',
    )

    const retryAt = retryTime(shop, claim, error)
    const runAt = nextRun === null ? retryAt : Math.min(nextRun, retryAt ?? nextRun)
    return { id, next: { runAt, attempts, error: reason } }
  }
}

/** An attempt that the shop's closing cut short does not count. */
export function handBack(shop: Shop, { id, attempts }: Claim): Outcome {
  return { id, next: { runAt: shop.now(), attempts: attempts - 1 } }
}

function retryTime(shop: Shop, { kind, attempts }: Claim, error: unknown): number | null {
  const { never = false, notBefore = 0 } = error instanceof JobFailure ? error.retry : {}
  const planned = never ? null : kind.retryAt(shop.now(), attempts)
  return planned === null ? null : Math.max(planned, notBefore)
}
