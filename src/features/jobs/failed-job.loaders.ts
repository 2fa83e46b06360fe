import { globalId } from '../../graphql/relay/global-id.ts'
import type { Keyset } from '../../graphql/relay/keyset.ts'
import type { Loader } from '../../platform/cache/cache.ts'
import type { Dialect } from '../../platform/database/dialect.ts'
import { sql } from '../../platform/database/sql.ts'
import { FAILED_JOBS_TAG } from '../../platform/jobs/job-rows.ts'
import type { FailedJob } from './failed-job.types.ts'

export const failedJobById: Loader<number, FailedJob> = {
  name: 'failed-job',
  async load({ db }, ids) {
    const rows = await db.job.findMany({
      where: { id: { in: ids }, failedAt: { not: null } },
      omit: { payload: true },
    })
    return rows.map(({ id, name, attempts, lastError, failedAt, runAt }) => [
      Number(id),
      {
        id: globalId('FailedJob', Number(id)),
        name,
        attempts,
        error: lastError!,
        failedAt: Number(failedAt),
        nextAttemptAt: runAt === null ? null : Number(runAt),
      },
    ])
  },
  tags: () => [FAILED_JOBS_TAG],
}

export function latestFailures(dialect: Dialect): Keyset {
  return {
    sort: 'FailedJob.LATEST',
    scope: '',
    key: 'failed_at',
    id: 'id',
    descending: true,
    tags: [FAILED_JOBS_TAG],
    source: () => ({ from: dialect.indexed('jobs', 'jobs_by_failed_at'), where: [sql`failed_at >= 0`] }),
  }
}
