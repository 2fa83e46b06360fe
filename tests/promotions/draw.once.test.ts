import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { draw, unitsLeft } from '../../src/features/promotions/draw.ts'

describe('a draw', () => {
  it('gives each reward for as many random numbers as it has units left', () => {
    const property = fc.property(fc.array(fc.nat(20), { minLength: 1 }), (counts) => {
      const rewards = counts.map((remaining) => ({ remaining, wins: 0 }))
      for (let unit = 0; unit < unitsLeft(rewards); unit++) {
        const randomInt = (limit) => unit % limit
        draw(randomInt, 1, rewards).wins++
      }
      expect(rewards.map(({ wins }) => wins)).toEqual(counts)
    })
    fc.assert(property, { seed: 4 })
  })

  it.each([0, 0.001, 0.3, 1])('wins for a share of %d of the random numbers', (winProbability) => {
    const evenlySpread = Array.from(
      { length: 1000 },
      (_, n) => (limit) => Math.floor(((n + 0.5) / 1000) * limit),
    )
    const wins = evenlySpread.filter((randomInt) => draw(randomInt, winProbability, [{ remaining: 5 }]))
    expect(wins).toHaveLength(winProbability * 1000)
  })

  it('never wins at 0 and always at 1, also with the extreme numbers', () => {
    expect(draw(() => 0, 0, [{ remaining: 1 }])).toBeUndefined()
    expect(draw((limit) => limit - 1, 1, [{ remaining: 1 }])).toBeDefined()
  })
})
