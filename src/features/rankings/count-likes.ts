import { ScheduledJob } from '../../platform/jobs/job.ts'
import { likeChanged } from '../likes/set-like.ts'
import { addDays } from './periods.ts'
import { LIKE_GAINS_TAG } from './ranking.tags.ts'
import { MAX_TRENDING_DAYS } from './ranking.types.ts'
import { Tally } from './tally.ts'

/** A like that is taken back leaves the day on which it was given. */
export const countLikes = likeChanged.listen((tx, changes) => {
  const tally = new Tally()
  for (const { productId, delta, likedAt } of changes) {
    tally.add(tx.shop.calendar.dayAt(likedAt).date, productId, delta)
  }
  tx.touch(LIKE_GAINS_TAG)
  return tally.save(tx, 'like_gains')
})

export const pruneLikeGains = new ScheduledJob({
  name: 'prune-trending',
  description: `delete the daily counts of likes that are over ${MAX_TRENDING_DAYS} days old`,
  cron: '15 3 * * *',
  run: (shop) =>
    shop.write(async (tx) => {
      const before = addDays(shop.calendar.dayAt(tx.now).date, -MAX_TRENDING_DAYS)
      await tx.db.$executeRaw`DELETE FROM like_gains WHERE period < ${before}`
    }),
})
