import { setImmediate } from 'node:timers/promises'
import { Refusal } from './refusal.ts'
import { perShop, type Shop } from './shop.ts'
import type { Transaction } from './write.ts'

const MAX_GROUP = 500
const MAX_WAITING = 10_000

export interface GroupRules<Request, Result> {
  /** Does the work of all requests in one transaction, and gives each its own verdict, in order. */
  decide(tx: Transaction, requests: Request[]): Promise<(Result | Refusal)[]>
}

interface Waiter<Request, Result> {
  request: Request
  resolve(result: Result): void
  reject(error: unknown): void
}

/** Lets writes that arrive while one is committing share the next transaction. */
export function groupCommit<Request, Result>(
  rules: GroupRules<Request, Result>,
): (shop: Shop, request: Request) => Promise<Result> {
  const queueOf = perShop((shop) => new Queue(shop, rules))
  return (shop, request) => queueOf(shop).join(request)
}

class Queue<Request, Result> {
  private readonly waiting: Waiter<Request, Result>[] = []
  private draining = false

  constructor(
    private readonly shop: Shop,
    private readonly rules: GroupRules<Request, Result>,
  ) {}

  join(request: Request): Promise<Result> {
    return new Promise((resolve, reject) => {
      if (this.waiting.length >= MAX_WAITING) throw new Refusal('TRY_AGAIN', 'The shop is busy. Try again.')
      this.waiting.push({ request, resolve, reject })
      if (!this.draining) void this.drain()
    })
  }

  private async drain(): Promise<void> {
    this.draining = true
    while (this.waiting.length > 0) {
      // Requests that have already reached the process join in this turn of the event loop.
      await setImmediate()
      await this.commit(this.waiting.splice(0, MAX_GROUP))
    }
    this.draining = false
  }

  private async commit(group: Waiter<Request, Result>[]): Promise<void> {
    const requests = group.map(({ request }) => request)
    try {
      const verdicts = await this.shop.write((tx) => this.rules.decide(tx, requests))
      verdicts.forEach((verdict, index) =>
        verdict instanceof Refusal ? group[index]!.reject(verdict) : group[index]!.resolve(verdict),
      )
    } catch (error) {
      if (group.length === 1) return group[0]!.reject(error)
      // Halving finds the request that fails, and lets the others through.
      await this.commit(group.splice(0, group.length >> 1))
      await this.commit(group)
    }
  }
}
