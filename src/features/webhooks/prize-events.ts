import { globalId } from '../../graphql/relay/global-id.ts'
import { toMember } from '../members/member.types.ts'
import type { Prize } from '../promotions/promotion.events.ts'
import type { WebhookEvent } from './send-webhook.ts'

export function prizeEvents(prizes: Prize[]): WebhookEvent[] {
  return prizes.map(({ entry, reward }) => ({
    type: 'promotion.won',
    data: {
      id: entry.id,
      promotionId: globalId('Promotion', entry.promotionId),
      day: entry.day,
      member: toMember(entry.memberId),
      reward: { id: reward.id, name: reward.name },
    },
  }))
}
