import type { Feature } from '../../graphql/feature.ts'
import { LikeResolver, MemberLikesResolver } from './like.resolver.ts'

export const likes: Feature = { resolvers: [LikeResolver, MemberLikesResolver] }
