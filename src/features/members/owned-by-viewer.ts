import type { Context } from '../../graphql/context.ts'
import type { Loader } from '../../platform/cache/cache.ts'
import { andThen, type MaybeAsync } from '../../platform/maybe-async.ts'
import { isOwnerOrStaff } from './member.resolver.ts'

/** A row that only its member and staff may see. To other members it looks like none. */
export function ownedByViewer<Row extends { memberId: string }>(
  ctx: Context,
  loader: Loader<number, Row>,
  id: number,
): MaybeAsync<Row | null> {
  // Before the row is read, so that a stranger cannot tell which ids exist.
  ctx.member()
  return andThen(ctx.load(loader, id), (row) => (row && isOwnerOrStaff(ctx, row.memberId) ? row : null))
}
