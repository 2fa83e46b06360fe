import { setTimeout } from 'node:timers/promises'
import { request } from 'undici'
import type { Request } from './load.ts'

/**
 * Sends requests at a fixed rate for as long as `during` takes, and returns each one's milliseconds.
 * Unlike wrk it does not wait for an answer before the next request, so a stall shows in full.
 */
export async function steadily(
  url: string,
  perSecond: number,
  next: () => Request,
  during: () => Promise<unknown>,
) {
  async function time({ body }: Request): Promise<number> {
    const startedAt = performance.now()
    const headers = { 'content-type': 'application/json' }
    const response = await request(url, { method: 'POST', headers, body: JSON.stringify(body) })
    const text = await response.body.text()
    if (!text.startsWith('{"data"') || text.includes('"errors"')) throw new Error(`${url} answered ${text}`)
    return performance.now() - startedAt
  }

  let isOver = false
  const work = during().finally(() => (isOver = true))
  const times: Promise<number>[] = []
  for (const startedAt = performance.now(); !isOver;) {
    times.push(time(next()))
    await setTimeout(Math.max(0, startedAt + (times.length * 1000) / perSecond - performance.now()))
  }
  await work
  return Promise.all(times)
}

export function percentile(values: number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.ceil(values.length * share) - 1]!
}
