import type { Shop } from '../../platform/shop.ts'

/** Shows the whole cluster's backlog among this instance's metrics. */
export function countJobs({ metrics, db, now }: Shop): void {
  metrics.gauge('jobs', 'Jobs of all instances.', 'state', async () => [
    ['due', await db.job.count({ where: { runAt: { lte: now() } } })],
    ['failing', await db.job.count({ where: { failedAt: { not: null } } })],
  ])
}
