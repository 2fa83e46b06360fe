import { once } from 'node:events'
import { describe, expect, it } from 'vitest'
import { Job, JobFailure, ScheduledJob } from '../../src/platform/jobs/job.ts'
import { Worker } from '../../src/platform/jobs/worker.ts'
import { emptyShop, shelfgate, startInstance } from '../support/shop.ts'
import { clockAt, DAY, eventually, HOUR, jobsAtRest, MINUTE, SECOND } from './clock.ts'

const FAILED = '{ failedJobs { nodes { id name attempts error nextAttemptAt } } }'
const failedJobs = async (shop) => (await shop.staff.get(FAILED)).nodes
const retry = (client, id) =>
  client.get('mutation ($id: ID!) { retryJob(input: { id: $id }) { retriedId userErrors { code } } }', { id })
const enqueue = (shop, job, payloads) => shop.inner.write((tx) => job.enqueue(tx, payloads))

async function instanceWith(kinds, clock = clockAt('2027-03-01T12:00:00Z'), env?) {
  const shop = await startInstance(env ?? (await emptyShop()), clock)
  await Worker.start(shop.inner, kinds)
  return Object.assign(shop, { clock })
}

describe('a job', () => {
  it('runs once, on one of two instances, and only if its write commits', async () => {
    const seen = []
    const job = new Job({ name: 'note', concurrency: 50, run: async (_shop, n) => seen.push(n) })
    const shop = await instanceWith([job])
    await instanceWith([job], shop.clock, shop.env)
    const numbers = Array.from({ length: 1200 }, (_, n) => n)

    const rolledBack = shop.inner.write((tx) =>
      job.enqueue(tx, [-1]).then(() => Promise.reject(new Error('No'))),
    )
    await expect(rolledBack).rejects.toThrow('No')
    await enqueue(shop, job, numbers)
    await jobsAtRest(shop)
    expect(seen.toSorted((a, b) => a - b)).toEqual(numbers)
  })

  it('is retried, given up, retried by staff, and pruned when old', async () => {
    const tries = { mended: 0, broken: 0 }
    const job = new Job({
      name: 'flaky',
      retries: [{ minutes: 1 }],
      async run(_shop, name) {
        if (++tries[name] < 3)
          throw name === 'mended' ? new JobFailure('Not yet.') : new Error('SELECT secret')
      },
    })
    const shop = await instanceWith([job])
    await enqueue(shop, job, ['mended', 'broken'])
    await jobsAtRest(shop)
    shop.clock.advance(59 * SECOND)
    await jobsAtRest(shop)
    expect(await failedJobs(shop)).toMatchObject([
      { name: 'flaky', attempts: 1, error: 'An internal error: see the log.' },
      { error: 'Not yet.', nextAttemptAt: expect.stringContaining('2027-03-01T12:01:0') },
    ])

    shop.clock.advance(MINUTE)
    await jobsAtRest(shop)
    const mended = (await failedJobs(shop)).find(({ error }) => error === 'Not yet.')
    expect(mended).toMatchObject({ attempts: 2, nextAttemptAt: null })
    await expect(retry(shop.member('ada'), mended.id)).rejects.toThrow('FORBIDDEN')
    await expect(shop.member('ada').get(FAILED)).rejects.toThrow('FORBIDDEN')
    expect(await retry(shop.staff, mended.id)).toEqual({ retriedId: mended.id, userErrors: [] })
    await jobsAtRest(shop)
    expect(tries).toEqual({ mended: 3, broken: 2 })
    expect((await retry(shop.staff, mended.id)).userErrors).toEqual([{ code: 'NOT_FOUND' }])

    for (const [days, left] of [
      [29, 1],
      [2, 0],
    ]) {
      shop.clock.advance(days * DAY)
      await jobsAtRest(shop)
      expect(await failedJobs(shop)).toHaveLength(left)
    }
  })

  it('that hangs keeps its lease, starves no other kind, and is handed on at closing', async () => {
    let [started, quickRuns] = [0, 0]
    const slow = new Job({
      name: 'slow',
      async run(_shop, _payload, signal) {
        if (++started === 1) await once(signal, 'abort').then(() => signal.throwIfAborted())
      },
    })
    const quick = new Job({ name: 'quick', run: async () => quickRuns++ })
    const first = await instanceWith([slow, quick])
    await enqueue(first, slow, [null])
    await enqueue(first, quick, [null, null])
    await eventually(() => [started, quickRuns]).toEqual([1, 2])

    const second = await instanceWith([slow], first.clock, first.env)
    const leaseLeft = async () =>
      Number((await first.inner.db.job.findFirst({ where: { name: 'slow' } })).runAt) - first.clock.now()
    for (let turn = 0; turn < 3; turn++) {
      first.clock.advance(4 * SECOND)
      await eventually(leaseLeft).toBe(6 * SECOND)
    }
    expect(started).toBe(1)

    await first.inner.close()
    await jobsAtRest(second)
    expect(started).toBe(2)
    expect(await failedJobs(second)).toEqual([])
  })
})

describe('a schedule', () => {
  async function nightlyInBerlin(start) {
    const runs = []
    const run = async (shop) => runs.push(new Date(shop.now()).toISOString().slice(5, 16))
    const job = new ScheduledJob({ name: 'nightly', description: '', cron: '0 2 * * *', run })
    const shop = await instanceWith([job], clockAt(start), await emptyShop({ TIME_ZONE: 'Europe/Berlin' }))
    return { shop, job, runs }
  }

  it.each([
    ['skips', '2027-03-27', ['03-27T01:00', '03-28T01:00', '03-29T00:00']],
    ['repeats', '2027-10-30', ['10-30T00:00', '10-31T00:00', '11-01T01:00']],
  ])('fires once a night on two instances, when the clock %s 02:00', async (_, date, expected) => {
    const midnight = Date.parse(date)
    const { shop, job, runs } = await nightlyInBerlin(new Date(midnight - HOUR).toISOString())
    await instanceWith([job], shop.clock, shop.env)
    for (const hours of [0, 1, 24, 25, 26, 48, 49]) {
      shop.clock.set(new Date(midnight + hours * HOUR).toISOString())
      await jobsAtRest(shop)
    }
    expect(runs).toEqual(expected)
  })

  it('catches up once after downtime', async () => {
    const { shop, job, runs } = await nightlyInBerlin('2027-06-01T12:00:00Z')
    await shop.inner.close()
    await jobsAtRest(await instanceWith([job], clockAt('2027-06-05T12:00:00Z'), shop.env))
    expect(runs).toEqual(['06-05T12:00'])
  })

  it('writes nothing to the change log of an idle shop', async () => {
    const shop = await instanceWith([])
    shop.clock.advance(2 * DAY)
    await jobsAtRest(shop)
    expect(await shop.inner.db.change.count()).toBe(0)
  })

  it('is listed and run by the command line', async () => {
    const env = await emptyShop()
    const [list, done, unknown] = await Promise.all(
      [[], ['prune-jobs'], ['tidy']].map((name) => shelfgate(['run', ...name], env)),
    )
    expect(list.stdout).toMatch(/^settle-rankings +recount/m)
    expect(done).toMatchObject({ status: 0, stdout: 'prune-jobs is done.\n' })
    expect(unknown).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(/no job "tidy", only .*prune-jobs/),
    })
  })
})
