// A place is a product's `obscurity` and its id in one number, so that places rise as popularity falls.
export const PLACE_BITS = 31n
export const LOW_BITS = 2n ** PLACE_BITS - 1n
/** The `obscurity` of a product that is no book. A book that nobody knows has one less. */
export const NO_BOOK = Number(LOW_BITS)

export function placeOf(obscurity: number | bigint, id: number): bigint {
  return (BigInt(obscurity) << PLACE_BITS) + BigInt(id)
}

/** Likes add to popularity in steps of up to an eighth of the sum, so that few of them move a book. */
export function obscurityOf(popularity: number, likes: number): number {
  const step = 2 ** Math.max(0, 28 - Math.clz32(popularity + likes))
  return Math.max(0, NO_BOOK - 1 - popularity - (likes - (likes % step)))
}
