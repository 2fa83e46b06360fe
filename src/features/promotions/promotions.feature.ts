import type { Feature } from '../../graphql/feature.ts'
import { EntryResolver, findEntry, MemberEntriesResolver } from './entry.resolver.ts'
import { findPromotion, findReward, PromotionResolver } from './promotion.resolver.ts'

export const promotions: Feature = {
  resolvers: [PromotionResolver, EntryResolver, MemberEntriesResolver],
  nodes: { Promotion: findPromotion, Reward: findReward, PromotionEntry: findEntry },
}
