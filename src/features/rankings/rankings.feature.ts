import type { Feature } from '../../graphql/feature.ts'
import { productSaved } from '../catalog/catalog.events.ts'
import { countLikes, followBrands, pruneLikeGains } from './count-likes.ts'
import { countSales } from './count-sales.ts'
import { RankingResolver } from './ranking.resolver.ts'
import { SECTIONS_TAG } from './ranking.tags.ts'
import { noticeTimeZone, settleAfterMove, settleNightly } from './settle.ts'

export const rankings: Feature = {
  resolvers: [RankingResolver],
  listeners: [countSales, countLikes, followBrands, productSaved.listen((tx) => tx.touch(SECTIONS_TAG))],
  jobs: [settleNightly, settleAfterMove, pruneLikeGains],
  start: (shop) => shop.write(noticeTimeZone, { rawOnly: true }),
}
