import { execFile } from 'node:child_process'
import { setTimeout } from 'node:timers/promises'
import { promisify } from 'node:util'
import { Dice } from '../../seeds/large/dice.ts'
import { viewProduct } from './catalog-steps.ts'
import { Driver } from './driver.ts'
import { clock } from './findings.ts'
import type { Instance, Service, Stack } from './stack.ts'
import { mark, TROUBLE } from './timeline.ts'
import { range } from './world.ts'

/** How long after its repair a fault still counts: pools reconnect and breakers close meanwhile. */
const AFTERMATH_MS = 2000

const outage = (dice: Dice) => setTimeout(1200 + dice.below(2800))

async function restart(service: Service, dice: Dice, signal?: NodeJS.Signals) {
  await service.stop(signal)
  await setTimeout(dice.below(2000))
  await service.start()
}

async function freeze({ server }: Service, dice: Dice) {
  server.process.kill('SIGSTOP')
  await outage(dice)
  server.process.kill('SIGCONT')
}

/** Reads wait at its door as it wakes, which is when its cache is most out of date. */
async function pause(instance: Instance, dice: Dice) {
  instance.server.process.kill('SIGSTOP')
  await outage(dice)
  const reads = range(24).map(() =>
    viewProduct(new Driver(instance, instance, new Dice(dice.below(2 ** 31)))),
  )
  await setTimeout(100)
  instance.server.process.kill('SIGCONT')
  await Promise.all(reads)
}

const emptyRedis = ({ server }: Service) => promisify(execFile)('redis-cli', ['-u', server.url, 'FLUSHALL'])

async function emptyOpenSearch({ server }: Service) {
  const response = await fetch(`${server.url}/*`, { method: 'DELETE' })
  if (!response.ok) throw new Error(`OpenSearch was not emptied: ${await response.text()}`)
}

const restartDatabase = (database: Service, dice: Dice) =>
  restart(database, dice, dice.pick(['SIGKILL', 'SIGTERM'] as const))

/** The faults of one lane come one after another, so one instance is always up. The lanes overlap. */
function lanesOf({ instances, database, redis, openSearch }: Stack) {
  const helper = (service: Service, empty) => [
    { name: `${service.name} frozen`, targets: [service], inflict: freeze },
    { name: `${service.name} emptied`, targets: [service], inflict: empty },
    { name: `${service.name} killed`, targets: [service], inflict: restart },
  ]
  const [frozen, emptied, killed] = helper(openSearch, emptyOpenSearch)
  return [
    [
      { name: 'instance paused', targets: instances, inflict: pause },
      { name: 'database restarted', targets: [database], inflict: restartDatabase },
      { name: 'instance killed', targets: instances, inflict: restart },
    ],
    helper(redis, emptyRedis),
    // It is slow to start, and would otherwise be down for much of the run.
    [frozen, emptied, killed, frozen, emptied, frozen, emptied, frozen],
  ]
}

/** Spreads `count` faults over the run, whose `progress` goes from 0 to 1. Returns how many of each came. */
export async function inflictFaults(
  stack: Stack,
  {
    count,
    seed,
    progress,
    isTimeUp,
  }: { count: number; seed: number; progress(): number; isTimeUp(): boolean },
) {
  const inflicted: Record<string, number> = {}
  const running = lanesOf(stack).map(async (faults, lane, lanes) => {
    const dice = new Dice(seed * 1000 - lane - 1)
    const turns = Math.ceil((count - lane) / lanes.length)
    for (let turn = 0; turn < turns; turn++) {
      const dueAt = (turn + 0.1 + dice.fraction() * 0.7) / turns
      while (progress() < dueAt) await setTimeout(100)
      if (isTimeUp()) return

      const { name, targets, inflict } = faults[turn % faults.length]!
      const target = dice.pick<Service>(targets)
      const from = performance.now()
      await inflict(target, dice)
      const to = performance.now()
      const trouble = target === stack.database ? TROUBLE.database : (TROUBLE[target.name] ?? TROUBLE.helper)
      mark(trouble, from, to + AFTERMATH_MS)
      inflicted[name] = (inflicted[name] ?? 0) + 1
      console.error(`${clock(from)} to ${clock(to)}: ${name.replace('instance', target.name)}`)
      await setTimeout(AFTERMATH_MS)
    }
  })
  await Promise.all(running)
  return inflicted
}
