import { z } from 'zod'
import { check, label, wholeNumber } from '../../platform/input.ts'
import type { Shop } from '../../platform/shop.ts'
import type { CreatePromotionInput } from './promotion.inputs.ts'
import { promotionTags } from './promotion.loaders.ts'

const MAX_REWARDS = 100
const CHANCE = 'must be from 0 to 1'

const promotionRules = z
  .object({
    title: label(255),
    startsAt: z.number(),
    endsAt: z.number(),
    winProbability: z.number({ error: CHANCE }).min(0, CHANCE).max(1, CHANCE),
    rewards: z
      .array(z.object({ name: label(255), quantity: wholeNumber(1, 1_000_000_000) }))
      .min(1, 'must hold at least one reward')
      .max(MAX_REWARDS, `must hold at most ${MAX_REWARDS} rewards`),
  })
  .refine(({ startsAt, endsAt }) => startsAt < endsAt, { path: ['endsAt'], error: 'must be after startsAt' })

/** Returns the promotion's row id. */
export function createPromotion(shop: Shop, input: CreatePromotionInput): Promise<number> {
  const { rewards, ...promotion } = check(promotionRules, input)
  return shop.write(async (tx) => {
    const { id } = await tx.db.promotion.create({ data: promotion, select: { id: true } })
    await tx.db.reward.createMany({
      data: rewards.map((reward) => ({ ...reward, promotionId: id, remaining: reward.quantity })),
    })
    tx.touch(promotionTags.added)
    return id
  })
}
