/** Repeatable randomness: the same seed gives the same throws on every machine. Not for secrets. */
export class Dice {
  constructor(private state: number) {}

  /** From 0 up to but not including 1: a Weyl sequence through MurmurHash3's finalizer. */
  fraction(): number {
    let bits = (this.state = (this.state + 0x9e3779b9) | 0)
    bits = Math.imul(bits ^ (bits >>> 16), 0x85ebca6b)
    bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35)
    return ((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32
  }

  /** From 0 up to but not including `limit`, evenly. */
  below(limit: number): number {
    return Math.floor(this.fraction() * limit)
  }

  /** From 0 up to but not including `limit`, by Zipf's law: the nth comes about 1/n as often as the first. */
  zipf(limit: number): number {
    return Math.floor((limit + 1) ** this.fraction()) - 1
  }

  chance(probability: number): boolean {
    return this.fraction() < probability
  }

  pick<Item>(items: readonly Item[]): Item {
    return items[this.below(items.length)]!
  }

  /** Prefers the first items. */
  pickSkewed<Item>(items: readonly Item[]): Item {
    return items[this.zipf(items.length)]!
  }
}
