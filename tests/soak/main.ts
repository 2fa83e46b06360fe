import { join } from 'node:path'
import { setTimeout } from 'node:timers/promises'
import { Command, InvalidArgumentError, Option } from 'commander'
import { closeAll } from '../../bench/support/cleanup.ts'
import { Dice } from '../../seeds/large/dice.ts'
import { scratchFolder } from '../support/servers.ts'
import { audit } from './audit.ts'
import { openDraw } from './draw-steps.ts'
import { Driver, traffic } from './driver.ts'
import { inflictFaults } from './faults.ts'
import { findings, PROMISES } from './findings.ts'
import { GUARDS } from './guards.ts'
import { SEARCHABLE_MS } from './ledger.ts'
import { STEPS, takeStep } from './mix.ts'
import { ROOT_FIELDS } from './mutation.ts'
import { awaitExpiries } from './order-steps.ts'
import { startStack } from './stack.ts'
import { judgeTimeline, watchForStalls } from './timeline.ts'
import { range, stockShop, surroundings, world } from './world.ts'

function wholeNumber(text: string) {
  if (!/^\d+$/.test(text)) throw new InvalidArgumentError('It must be a whole number.')
  return Number(text)
}

const { operations, faults, seconds, seed, clients, without } = new Command('npm run soak --')
  .description("Runs two gateways under load and faults, and checks the shop's promises.")
  .option('--operations <count>', 'end after this many answered requests', wholeNumber, 1_000_000)
  .option('--faults <count>', 'faults to spread over the run', wholeNumber, 100)
  .option('--seconds <count>', 'end after this long, if that comes first', wholeNumber, Infinity)
  .option('--seed <number>', 'chooses the requests and the faults', wholeNumber, 1)
  .option('--clients <count>', 'requests at a time', wholeNumber, 16)
  .addOption(new Option('--without <guard...>', 'take guards out').choices(Object.keys(GUARDS)).default([]))
  .parse()
  .opts()

async function soak() {
  const logFile = join(scratchFolder(), 'gateways.log')
  console.error(`Starting the servers. The gateways log to ${logFile}`)
  watchForStalls()
  const stack = await startStack(await surroundings(), without, logFile)
  const [a, b] = stack.instances
  const drivers = range(Math.max(2, clients)).map(
    (n) => new Driver(n % 2 ? b : a, n % 2 ? a : b, new Dice(seed * 1000 + n)),
  )
  await stockShop(drivers[0]!)
  await openDraw(drivers[0]!)
  await setTimeout(SEARCHABLE_MS)
  // However short the run, it takes the rarest steps too.
  for (const [step] of STEPS) for (const n of range(3)) await step(drivers[n % 2]!)

  const startedAt = performance.now()
  const elapsed = () => (performance.now() - startedAt) / 1000
  let lastSecond = seconds
  process.on('SIGUSR2', () => (lastSecond = elapsed()))
  const progress = () => Math.max(traffic.answered / operations, elapsed() / lastSecond)
  const ticker = setInterval(() => console.error(`${traffic.answered} operations`), 30_000)
  let inflicted
  const isTimeUp = () => elapsed() >= lastSecond
  await Promise.all([
    inflictFaults(stack, { count: faults, seed, progress, isTimeUp }).then((counts) => (inflicted = counts)),
    ...drivers.map(async (driver) => {
      while (progress() < 1 || !inflicted) await takeStep(driver)
    }),
  ])
  clearInterval(ticker)
  const duration = elapsed()

  await awaitExpiries(drivers[0]!)
  const db = await stack.openDatabase()
  await audit(db).finally(() => db.end())
  report(duration, inflicted)
}

function report(duration: number, inflicted: Record<string, number>) {
  const { excused, stalledSeconds, latency } = judgeTimeline()
  const faultCount = Object.values(inflicted).reduce((sum, count) => sum + count, 0)
  const uncalled = ROOT_FIELDS.filter((field) => !traffic.fields.has(field))
  console.log(
    `Seed ${seed}: ${traffic.answered} operations and ${faultCount} faults in ${Math.round(duration)} s.`,
  )
  console.log(`${traffic.writes} were mutations, and ${world.orders.length} orders were placed.`)
  console.log(`${traffic.clusterSearches} searches were sent to OpenSearch.`)
  console.log(`Root fields that were not called: ${uncalled.join(', ') || 'none'}.`)
  console.log(`${excused} more requests failed with their instance, the database or the whole machine.`)
  console.log(
    `${world.undecidedRestocks} of those were stock adjustments, which may or may not have happened.`,
  )
  console.log(`The driver was stalled, or just after a stall, for ${stalledSeconds} s.`)
  console.log(
    `Faults: ${Object.entries(inflicted)
      .map(([name, count]) => `${count} ${name}`)
      .join(', ')}.`,
  )
  console.table(latency)
  for (const [promise, { checks, broken }] of Object.entries(findings)) {
    const verdict = broken > 0 ? 'BROKEN' : checks > 0 ? 'kept' : 'not judged'
    console.log(`${verdict.padEnd(10)} ${PROMISES[promise]} (${broken} of ${checks} checks failed)`)
    if (broken > 0) process.exitCode = 1
  }
}

async function end(error?: unknown) {
  if (error) console.error(error)
  await closeAll()
  process.exit(error ? 2 : process.exitCode)
}

for (const event of ['SIGINT', 'SIGTERM', 'uncaughtException']) process.once(event, end)
await soak().then(() => end(), end)
