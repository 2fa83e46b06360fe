import { batchesOf } from '../../platform/batches.ts'
import { join } from '../../platform/database/sql.ts'
import { ScheduledJob } from '../../platform/jobs/job.ts'
import { productSaved } from '../catalog/catalog.events.ts'
import { likeChanged } from '../likes/set-like.ts'
import { addDays } from './periods.ts'
import { LIKE_GAINS_TAG } from './ranking.tags.ts'
import { MAX_TRENDING_DAYS } from './ranking.types.ts'
import { ROWS_PER_STATEMENT, Tally } from './tally.ts'

/** A like that is taken back leaves the day on which it was given. */
export const countLikes = likeChanged.listen((tx, changes) => {
  const tally = new Tally()
  for (const { productId, delta, likedAt } of changes) {
    tally.add(tx.shop.calendar.dayAt(likedAt).date, productId, delta)
  }
  tx.touch(LIKE_GAINS_TAG)
  return tally.save(tx, 'like_gains')
})

/** A product takes its gains along to another brand. */
export const followBrands = productSaved.listen(async ({ db }, ids) => {
  // This spares an import of new products all further statements.
  const [last] = await db.$queryRaw<{ id: unknown }[]>`SELECT MAX(product_id) AS id FROM like_gains`
  const mayHaveGains = ids.filter((id) => id <= Number(last!.id))
  for (const some of batchesOf(mayHaveGains, ROWS_PER_STATEMENT)) {
    await db.$executeRaw`
      UPDATE like_gains SET brand_id = (SELECT brand_id FROM products WHERE id = product_id)
      WHERE product_id IN (${join(some)})
        AND COALESCE(brand_id, 0) <> (SELECT COALESCE(brand_id, 0) FROM products WHERE id = product_id)`
  }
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
