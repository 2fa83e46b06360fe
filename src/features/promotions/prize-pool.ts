import { caseOf, join } from '../../platform/database/sql.ts'
import type { Transaction } from '../../platform/write.ts'
import { promotionTags, rewardById, toReward, type RewardRow } from './promotion.loaders.ts'
import type { Promotion, Reward } from './promotion.types.ts'

type Terms = Pick<Promotion, 'startsAt' | 'endsAt' | 'winProbability'>
type Row = RewardRow & { startsAt: bigint; endsAt: bigint; winProbability: number }

/** A promotion's terms and its rewards, which belong to the transaction that locked them. */
export interface PrizePool extends Terms {
  rewards: Reward[]
}

/** Locks in the order of ids, so that two groups never wait for each other crosswise. */
export async function lockPools(tx: Transaction, ids: readonly number[]): Promise<Map<number, PrizePool>> {
  const rows = await tx.db.$queryRaw<Row[]>`
    SELECT rewards.id, promotion_id AS promotionId, name, quantity, remaining,
      starts_at AS startsAt, ends_at AS endsAt, win_probability AS winProbability
    FROM promotions JOIN rewards ON promotion_id = promotions.id
    WHERE promotions.id IN (${join([...new Set(ids)])})
    ORDER BY promotions.id, rewards.id ${tx.shop.dialect.forUpdate}`
  const pools = new Map<number, PrizePool>()
  for (const row of rows) {
    const { promotionId, startsAt, endsAt, winProbability } = row
    if (!pools.has(promotionId)) {
      pools.set(promotionId, {
        startsAt: Number(startsAt),
        endsAt: Number(endsAt),
        winProbability,
        rewards: [],
      })
    }
    pools.get(promotionId)!.rewards.push(toReward(row))
  }
  return pools
}

/** Takes one unit for each item of `won`, which names a reward as often as it was won. */
export async function takeRewards(tx: Transaction, won: readonly Reward[]): Promise<void> {
  if (won.length === 0) return
  const counts = new Map<number, number>()
  for (const { rowId } of won) counts.set(rowId, (counts.get(rowId) ?? 0) + 1)
  const count = caseOf('id', counts)
  const taken = await tx.db.$executeRaw`
    UPDATE rewards SET remaining = remaining - ${count}
    WHERE id IN (${join([...counts.keys()])}) AND remaining >= ${count}`
  if (taken !== counts.size) throw new Error('More of a reward was won than is left.')

  for (const reward of new Set(won)) {
    tx.touch(promotionTags.won(reward.promotionId))
    tx.remember(rewardById, reward.rowId, reward)
  }
}
