const TICK_MS = 100

/**
 * Calls back once a worker thread can have had this much processor time, so waiting for a busy processor
 * does not count. Node 20 has no clock for one thread: this takes the process's time less the main
 * thread's, and at most the time that has passed. Returns what stops it.
 */
export function afterThreadTime(limitMs: number, callback: () => void): () => void {
  let usedMs = 0
  let before = clocks()
  const timer = setInterval(() => {
    const now = clocks()
    usedMs += Math.max(0, Math.min(now.otherThreads - before.otherThreads, now.wall - before.wall))
    before = now
    if (usedMs > limitMs) callback()
  }, TICK_MS)
  return () => clearInterval(timer)
}

function clocks(): { wall: number; otherThreads: number } {
  const { user, system } = process.cpuUsage()
  const { active } = performance.eventLoopUtilization()
  return { wall: performance.now(), otherThreads: (user + system) / 1000 - active }
}
