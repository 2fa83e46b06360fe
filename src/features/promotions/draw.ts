/** The chance of a win is exact to one part in this. */
const CHANCE_STEPS = 2 ** 40

export function unitsLeft(rewards: readonly { remaining: number }[]): number {
  return rewards.reduce((sum, { remaining }) => sum + remaining, 0)
}

/** One of the units that are left, each as likely as any other, or nothing for a lost draw. */
export function draw<Reward extends { remaining: number }>(
  randomInt: (limit: number) => number,
  winProbability: number,
  rewards: readonly Reward[],
): Reward | undefined {
  if (randomInt(CHANCE_STEPS) >= winProbability * CHANCE_STEPS) return undefined
  let unit = randomInt(unitsLeft(rewards))
  return rewards.find(({ remaining }) => (unit -= remaining) < 0)
}
