import { setImmediate, setTimeout } from 'node:timers/promises'
import type { Shop } from './shop.ts'
import type { Transaction } from './write.ts'

/** Another process asks for SQLite's write lock every 2 ms. */
const PAUSE_MS = 10

/**
 * Does long work a step at a time, in transactions of about `turnMs` between which other writers get
 * their turn. A step returns the state after it, or null when there was nothing left to do. It may run
 * again with an earlier state, so it must not change the one that it is given.
 */
export async function writeInTurns<State>(
  shop: Shop,
  turnMs: number,
  state: State,
  step: (tx: Transaction, state: State) => Promise<State | null>,
): Promise<State> {
  for (let steps = 1, isDone = false; !isDone;) {
    const startedAt = performance.now()
    ;[state, isDone] = await shop.write(async (tx): Promise<[State, boolean]> => {
      let reached = state
      for (let done = 0; done < steps; done++) {
        const next = await step(tx, reached)
        if (next === null) return [reached, true]
        reached = next
        // libsql frees a statement and its values only between turns of the event loop.
        await setImmediate()
      }
      return [reached, false]
    })
    // Listeners and the commit run after the steps, so only a whole turn shows what a step costs.
    const fitting = Math.round((steps * turnMs) / (performance.now() - startedAt))
    steps = Math.max(1, Math.min(fitting, steps * 2))
    await setTimeout(PAUSE_MS)
  }
  return state
}
