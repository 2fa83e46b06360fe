import { expect, it } from 'vitest'
import { Job, JobFailure, ScheduledJob } from '../../src/platform/jobs/job.ts'
import { Worker } from '../../src/platform/jobs/worker.ts'
import { startShop } from '../support/shop.ts'

it('runs, retries and schedules', async () => {
  let now = Date.parse('2026-01-01T00:00:00Z')
  const { inner } = await startShop({}, { now: () => now })
  const seen = []
  const job = new Job({
    name: 'probe',
    async run(_shop, n) {
      if (seen.push(n) === 1) throw new JobFailure('No.')
    },
  })
  const nightly = new ScheduledJob({
    name: 'nightly',
    description: '',
    cron: '0 2 * * *',
    run: async () => seen.push('night'),
  })
  await Worker.start(inner, [job, nightly])
  await inner.write((tx) => job.enqueue(tx, [1, 2]))
  await expect.poll(() => seen, { timeout: 10_000 }).toEqual([1, 2])
  now += 3 * 3600_000
  await expect.poll(() => seen, { timeout: 10_000 }).toEqual([1, 2, 1, 'night'])
  await expect.poll(() => inner.db.job.count({ where: { name: 'probe' } }), { timeout: 10_000 }).toBe(0)
})
