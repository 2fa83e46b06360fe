import { Refusal } from '../../platform/refusal.ts'

/** A place in a list: a sort key and the id that breaks ties. It needs no row, so it outlives its own. */
export interface Position {
  key: bigint
  id: number
}

/** Negative when `a` comes first in ascending order. */
export function comparePositions(a: Position, b: Position): number {
  return a.key === b.key ? a.id - b.id : a.key < b.key ? -1 : 1
}

export function encodeCursor(sort: string, { key, id }: Position): string {
  return Buffer.from(`${sort}:${key}:${id}`).toString('base64url')
}

export function decodeCursor(sort: string, cursor: string, argument: string): Position {
  const [, cursorSort, key, id] =
    /^(.+):(-?\d{1,19}):(\d{1,15})$/.exec(Buffer.from(cursor, 'base64url').toString()) ?? []
  if (cursorSort !== sort || BigInt.asIntN(64, BigInt(key!)) !== BigInt(key!)) {
    throw new Refusal('INVALID_INPUT', `${argument} is not a cursor of this list and sort.`)
  }
  return { key: BigInt(key!), id: Number(id) }
}
