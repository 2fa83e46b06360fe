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

/** Not in base64, which took a quarter of the time of a page with edges. */
export function encodeCursor(sort: string, { key, id }: Position): string {
  return `${sort}~${key}~${id}`
}

export function decodeCursor(
  { sort, isKeyless }: { sort: string; isKeyless?: boolean },
  cursor: string,
  argument: string,
): Position {
  const [, cursorSort, digits = '0', id] = /^([^~]+)~(-?\d{1,19})~(\d{1,15})$/.exec(cursor) ?? []
  const key = BigInt(digits)
  if (cursorSort !== sort || BigInt.asIntN(64, key) !== key || (isKeyless && key !== 0n)) {
    throw new Refusal('INVALID_INPUT', `${argument} is not a cursor of this list and sort.`)
  }
  return { key, id: Number(id) }
}
