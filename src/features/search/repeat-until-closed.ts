import { setTimeout } from 'node:timers/promises'
import type { Shop } from '../../platform/shop.ts'

/** Runs `step` in the background, again and again. It never fails, and returns the pause after it in ms. */
export function repeatUntilClosed(shop: Shop, step: (closing: AbortSignal) => Promise<number>): void {
  const closing = new AbortController()
  const { signal } = closing
  async function run(): Promise<void> {
    while (!signal.aborted) await setTimeout(await step(signal), null, { signal, ref: false }).catch(() => {})
  }
  const running = run()
  shop.onClose(() => {
    closing.abort()
    return running
  })
}
