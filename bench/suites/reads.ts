// The storefront's reads with default settings, beside the fastest GraphQL servers.
import { catalogOf, readIndexes, rowsOf } from '../support/catalog-requests.ts'
import { drawChart } from '../support/chart.ts'
import { scoped } from '../support/cleanup.ts'
import { ENGINES, type Engine } from '../support/dataset.ts'
import { expectSameAnswers, race, type Result } from '../support/load.ts'
import { isWanted, options } from '../support/options.ts'
import { startPeer, startShelfgate } from '../support/processes.ts'
import { cold, hot, mixed, unseen } from '../support/read-workloads.ts'
import { printResults, target } from '../support/report.ts'

const APOLLO = 'Apollo Server'
const BARE = 'Bare node:http'

/** In seconds. */
const WARM_UP = { hot: 5, withoutCache: 8, withCache: 25 }

const PEERS = {
  'Mercurius, cache': ['mercurius.js', { CACHE: 'on' }],
  Mercurius: ['mercurius.js'],
  'Yoga, cache': ['yoga.js', { CACHE: 'on' }],
  Yoga: ['yoga.js'],
  [APOLLO]: ['apollo.js'],
}

// A cache only slows a peer on requests that never repeat, so there it runs without.
// `perSecond` is more than any contender takes, so that no list of requests runs out.
const WORKLOADS = [
  {
    name: 'Hot',
    size: 100_000,
    stream: hot,
    peers: ['Mercurius, cache', 'Yoga, cache'],
    factor: 2,
    perSecond: 16,
  },
  {
    name: 'Mixed',
    size: 100_000,
    stream: mixed,
    peers: ['Mercurius, cache', 'Mercurius', 'Yoga, cache'],
    factor: 2,
    perSecond: 10_000,
  },
  {
    name: 'Unseen',
    size: 100_000,
    stream: unseen,
    peers: ['Mercurius', 'Yoga'],
    factor: 2,
    perSecond: 8_000,
  },
  {
    name: 'Cold',
    size: 1_000_000,
    stream: cold,
    peers: ['Mercurius', 'Yoga'],
    factor: 1.2,
    perSecond: 10_000,
  },
]

export async function prepare() {
  for (const engine of ENGINES)
    for (const size of [100_000, 1_000_000]) await scoped(() => catalogOf(size, engine))
}

export async function run() {
  const charted = new Map<string, Result[]>()
  for (const engine of ENGINES) {
    for (const workload of WORKLOADS.filter(({ name }) => isWanted(`${name} ${engine}`))) {
      const results = await scoped(() => measure(workload, engine))
      if (engine === 'mariadb') charted.set(workload.name, results)
    }
  }
  if (options.chart) drawChart(options.chart, charted)
}

async function measure(workload: (typeof WORKLOADS)[number], engine: Engine): Promise<Result[]> {
  const env = await catalogOf(workload.size, engine)
  const rows = await rowsOf(env)
  await readIndexes(env)
  const contenders = [await startShelfgate(env)]
  for (const name of [...workload.peers, APOLLO]) {
    contenders.push(await startPeer(name, PEERS[name][0], { ...env, ...PEERS[name][1] }))
  }
  if (workload.stream === hot)
    contenders.push(await startPeer(BARE, 'bare.js', { ORIGINAL: contenders[0].url }))

  const streams = new Map(contenders.map((contender) => [contender, workload.stream(rows)]))
  const slice = (stream, start: number, length: number) => Array.from({ length }, (_, n) => stream(start + n))
  const sample = slice(streams.get(contenders[0]), 0, 100)
  await expectSameAnswers(
    contenders,
    sample.filter(({ body }) => body.query.startsWith('query')),
  )

  const warmUpSeconds = ({ name }) =>
    workload.stream === hot
      ? WARM_UP.hot
      : /Shelfgate|cache/.test(name)
        ? WARM_UP.withCache
        : WARM_UP.withoutCache
  const [warmUpCount, roundCount] = [WARM_UP.withCache, options.seconds].map(
    (seconds) => seconds * workload.perSecond,
  )
  const results = await race(
    contenders,
    (round, contender) =>
      round === 0
        ? slice(streams.get(contender), sample.length, warmUpSeconds(contender) * workload.perSecond)
        : slice(streams.get(contender), sample.length + warmUpCount + (round - 1) * roundCount, roundCount),
    { warmUpSeconds, neverRepeat: workload.stream !== hot },
  )

  printResults(`${workload.name}, on ${engine}`, results)
  const [ours, ...others] = results
  const against = (isMeant: (name: string) => boolean) =>
    ours.perSecond / Math.max(...others.filter(({ name }) => isMeant(name)).map(({ perSecond }) => perSecond))
  target(
    'Shelfgate against the fastest peer',
    against((name) => name !== BARE),
    { atLeast: workload.factor },
  )
  if (workload.stream === hot)
    target(
      'Shelfgate against the bare server',
      against((name) => name === BARE),
      { atLeast: 0.6 },
    )
  if (workload.stream === mixed)
    target(
      'Shelfgate against Apollo Server',
      against((name) => name === APOLLO),
      { atLeast: 10 },
    )
  target('peak memory in MB', ours.megabytes, { atMost: 400 })
  return results
}
