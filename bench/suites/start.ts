// From the start of the process to its first answer, and the memory of a gateway that then stands idle.
import { setTimeout } from 'node:timers/promises'
import { catalogOf, listRequest } from '../support/catalog-requests.ts'
import { scoped } from '../support/cleanup.ts'
import { ENGINES, type Engine } from '../support/dataset.ts'
import { ask, median } from '../support/load.ts'
import { isWanted, options } from '../support/options.ts'
import { residentMegabytes, startPeer, startShelfgate, type Contender } from '../support/processes.ts'
import { printTable, target } from '../support/report.ts'

const SIZES = [100_000, 1_000_000]
const IDLE_MS = 10_000

export async function prepare() {
  for (const engine of ENGINES) for (const size of SIZES) await scoped(() => catalogOf(size, engine))
}

export async function run() {
  for (const engine of ENGINES)
    for (const size of SIZES) if (isWanted(`${engine} ${size}`)) await scoped(() => measure(engine, size))
}

async function measure(engine: Engine, size: number) {
  const env = await catalogOf(size, engine)
  const starters = [() => startShelfgate(env), () => startPeer('Apollo Server', 'apollo.js', env)]
  const times: number[][] = [[], []]
  for (let round = 0; round < options.rounds; round++) {
    for (const [index, start] of starters.entries())
      times[index].push(await scoped(async () => (await firstAnswer(start)).milliseconds))
  }
  const idle = await scoped(async () => {
    const { pid } = await firstAnswer(starters[0])
    await setTimeout(IDLE_MS)
    return residentMegabytes(pid)
  })

  const [ours, apollo] = times.map(median)
  printTable(`Start, on ${engine} with ${size.toLocaleString('en')} products`, [
    { 'Shelfgate, ms': ours, 'Apollo Server, ms': apollo, 'Shelfgate idle, MB': idle },
  ])
  target('time to the first answer against Apollo Server', ours / apollo, { atMost: 1.5 })
  target('idle memory in MB', idle, { atMost: 150 })
}

async function firstAnswer(start: () => Promise<Contender>) {
  const startedAt = performance.now()
  const { url, pid } = await start()
  const { products } = await ask(url, listRequest('LATEST', null, undefined))
  if (products.edges.length !== 20) throw new Error('The first answer is not a page of products.')
  return { pid, milliseconds: performance.now() - startedAt }
}
