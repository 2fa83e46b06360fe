const MAX_TAGS = 100_000

/** What was read, and where the change log stood when the reading began. */
export interface Stamp {
  readonly tags: readonly string[]
  position: number
}

/** What this instance knows of the change log. It learns changes in any order. */
export class ChangeHistory {
  /** Every change up to here is known. */
  position = 0
  /** The highest change known; beyond `position` while an earlier one has yet to commit. */
  latest = 0
  /** What changed up to here is forgotten. */
  private floor = 0
  private readonly knownAhead = new Set<number>()
  /** Each tag's last change, least recently learned first. */
  private readonly changedAt = new Map<string, number>()

  /** The one rule of every cache layer: an entry is good while none of its tags has changed since its position. */
  isUnchanged(stamp: Stamp): boolean {
    if (stamp.position >= this.latest) return true
    if (stamp.position < this.floor) return false
    for (const tag of stamp.tags) {
      if ((this.changedAt.get(tag) ?? 0) > stamp.position) return false
    }
    // Reading it now would give the same, so the next check can start from here.
    stamp.position = Math.max(stamp.position, this.position)
    return true
  }

  knows(id: number): boolean {
    return id <= this.position || this.knownAhead.has(id)
  }

  learn(id: number, tags: Iterable<string>): void {
    if (this.knows(id)) return
    for (const tag of tags) {
      const last = Math.max(id, this.changedAt.get(tag) ?? 0)
      this.changedAt.delete(tag)
      this.changedAt.set(tag, last)
    }
    this.latest = Math.max(this.latest, id)
    this.knownAhead.add(id)
    this.advance()
    if (this.changedAt.size > MAX_TAGS) this.forgetOlderHalf()
  }

  /** Changes up to `id` were pruned unread, so nothing that was read before them is good. */
  skipTo(id: number): void {
    this.position = id
    this.floor = Math.max(this.floor, id)
    this.latest = Math.max(this.latest, id)
    for (const known of this.knownAhead) if (known <= id) this.knownAhead.delete(known)
    this.advance()
  }

  private advance(): void {
    while (this.knownAhead.delete(this.position + 1)) this.position++
  }

  private forgetOlderHalf(): void {
    for (const [tag, id] of this.changedAt) {
      if (this.changedAt.size <= MAX_TAGS / 2) return
      this.changedAt.delete(tag)
      this.floor = Math.max(this.floor, id)
    }
  }
}
