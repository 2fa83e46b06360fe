import { ShopEvent } from '../../platform/events.ts'
import type { PromotionEntry, Reward } from './promotion.types.ts'

export interface Prize {
  entry: PromotionEntry
  reward: Pick<Reward, 'id' | 'name'>
}

export const prizeWon = new ShopEvent<Prize>()
