// What was wrong at each moment, and the verdicts that depend on it.
import { check, clock } from './findings.ts'

export const TROUBLE = { A: 1, B: 2, database: 4, helper: 8, stall: 16, suspension: 32 }

const SLOT_MS = 100
const PROMPT_MS = 1500
const STALL_MS = 250
/** After this long without the processor, the gateways' own time-outs fire too. */
const SUSPENSION_MS = 3000

const slots: number[] = []
const failures: { from: number; to: number; excuse: number; message: string }[] = []
const answers = { from: [] as number[], to: [] as number[] }

export function mark(trouble: number, from: number, to: number) {
  for (let slot = Math.floor(from / SLOT_MS); slot <= to / SLOT_MS; slot++) slots[slot] |= trouble
}

function troubleDuring(from: number, to: number) {
  let trouble = 0
  for (let slot = Math.floor(from / SLOT_MS); slot <= to / SLOT_MS; slot++) trouble |= slots[slot]!
  return trouble
}

/** A timer that comes late shows that the machine, not the gateway, kept a request waiting. */
export function watchForStalls() {
  let last = performance.now()
  setInterval(() => {
    const now = performance.now()
    if (now - last > STALL_MS) mark(TROUBLE.stall, last, now + 1000)
    if (now - last > SUSPENSION_MS) mark(TROUBLE.suspension | TROUBLE.stall, last, now + 5000)
    last = now
  }, 50).unref()
}

export function noteAnswer(from: number, to: number) {
  answers.from.push(from)
  answers.to.push(to)
}

export function noteFailure(instance: 'A' | 'B', from: number, to: number, message: string) {
  const excuse = TROUBLE[instance] | TROUBLE.database | TROUBLE.suspension
  failures.push({ from, to, excuse, message: `${message.slice(0, 200)} on ${instance}` })
}

function summary(durations: number[]) {
  const sorted = Float64Array.from(durations).sort()
  const at = (share: number) => Math.round(sorted[Math.floor((sorted.length - 1) * share)] ?? 0)
  const late = durations.filter((ms) => ms > PROMPT_MS).length
  return { requests: sorted.length, 'median ms': at(0.5), 'p99 ms': at(0.99), 'most ms': at(1), late }
}

export function judgeTimeline() {
  let excused = 0
  for (const { from, to, excuse, message } of failures) {
    if (troubleDuring(from, to) & excuse) excused++
    else check('available', false, () => `${clock(from)} to ${clock(to)}: ${message}`)
  }

  const calm: number[] = []
  const withoutHelper: { from: number; ms: number }[] = []
  answers.from.forEach((from, index) => {
    const to = answers.to[index]!
    const trouble = troubleDuring(from, to)
    if (trouble === 0) calm.push(to - from)
    if (trouble === TROUBLE.helper) withoutHelper.push({ from, ms: to - from })
    if ((trouble & ~TROUBLE.stall) === TROUBLE.helper) check('available', true, String)
  })
  // A machine that is too slow with no fault at all says nothing about the faults.
  if (calm.length > 0 && calm.every((ms) => ms <= PROMPT_MS / 2)) {
    for (const { from, ms } of withoutHelper)
      check('prompt', ms <= PROMPT_MS, () => `a request at ${clock(from)} took ${clock(ms)}`)
  }

  const secondsOf = (trouble: number) => (slots.filter((slot) => slot & trouble).length * SLOT_MS) / 1000
  return {
    excused,
    stalledSeconds: secondsOf(TROUBLE.stall),
    latency: {
      'no fault': summary(calm),
      'only Redis or OpenSearch faulty': summary(withoutHelper.map(({ ms }) => ms)),
    },
  }
}
