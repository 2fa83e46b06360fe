import type { Feature } from '../../graphql/feature.ts'
import { findMember, MemberResolver } from './member.resolver.ts'

export const members: Feature = {
  resolvers: [MemberResolver],
  nodes: { Member: findMember },
}
