import { deepStrictEqual } from 'node:assert'
import { execFile } from 'node:child_process'
import { rmSync, writeFileSync } from 'node:fs'
import { setTimeout } from 'node:timers/promises'
import { fileURLToPath } from 'node:url'
import { promisify } from 'node:util'
import { scratchFolder } from '../../tests/support/servers.ts'
import { options } from './options.ts'
import { ON_CLIENT_CORE, peakMegabytes, type Contender } from './processes.ts'

/** A POST of `body`, or a GET of `search` (which begins with "?"). */
export interface Request {
  body?: object
  search?: string
  token?: string
}

export interface Load {
  connections?: number
  seconds?: number
  /** Fail when a reply has `errors`. Other statuses than 2xx and 3xx always fail. */
  inspect?: boolean
  /** Fail when the requests run out, instead of starting again with the first. */
  neverRepeat?: boolean
}

export interface Measurement {
  perSecond: number
  /** In milliseconds. */
  p50: number
  p99: number
}

export type Result = Measurement & { name: string; megabytes: number }

export async function ask(url: string, { body, search = '', token }: Request) {
  const headers = { 'content-type': 'application/json', ...(token && { authorization: `Bearer ${token}` }) }
  const response = await fetch(url + search, {
    method: body ? 'POST' : 'GET',
    headers,
    body: JSON.stringify(body),
  })
  const { data, errors } = await response.json()
  if (errors || !data) throw new Error(`${url} answered ${response.status}: ${JSON.stringify(errors)}`)
  return data
}

export async function expectSameAnswers([ours, ...peers]: Contender[], requests: Request[]): Promise<void> {
  for (const request of requests) {
    const expected = await ask(ours!.url, request)
    for (const peer of peers) {
      deepStrictEqual(
        await ask(peer.url, request),
        expected,
        `${peer.name} differs on ${JSON.stringify(request)}`,
      )
    }
  }
}

/** One run of wrk. */
export async function drive(url: string, requests: Request[], load: Load = {}): Promise<Measurement> {
  const { connections = 64, seconds = options.seconds } = load
  const folder = scratchFolder()
  try {
    const { pathname } = new URL(url)
    const lines = requests.map(({ body, search = '', token = '' }) =>
      [body ? 'POST' : 'GET', pathname + search, token, JSON.stringify(body)].join('\t'),
    )
    writeFileSync(`${folder}/requests`, lines.join('\n'))
    const script = fileURLToPath(new URL('replay.lua', import.meta.url))
    const [command, ...args] = [
      ...ON_CLIENT_CORE,
      ...['wrk', '-t1', `-c${connections}`, `-d${seconds}s`, '--timeout', '60s', '-s', script, url],
      ...['--', `${folder}/requests`, load.inspect ? 'inspect' : 'count'],
    ]
    const { stdout } = await promisify(execFile)(command!, args)
    const { sent, failed, ...measurement } = JSON.parse(stdout.trim().split('\n').at(-1)!)
    if (failed > 0) throw new Error(`${failed} of ${sent} requests to ${url} failed.`)
    if (load.neverRepeat && sent > requests.length)
      throw new Error(`${requests.length} requests were too few.`)
    return measurement
  } finally {
    rmSync(folder, { recursive: true })
  }
}

/**
 * Warms each contender up with every reply inspected, then measures them in alternating rounds and
 * returns the medians. `requests` is asked anew for each run; round 0 is the warm-up.
 */
export async function race(
  contenders: Contender[],
  requests: (round: number, contender: Contender) => Request[],
  { warmUpSeconds = 2, ...load }: Load & { warmUpSeconds?: number | ((contender: Contender) => number) } = {},
): Promise<Result[]> {
  const rounds = new Map(contenders.map((contender) => [contender, [] as Measurement[]]))
  for (let round = 0; round <= options.rounds; round++) {
    for (const contender of contenders) {
      const seconds = typeof warmUpSeconds === 'number' ? warmUpSeconds : warmUpSeconds(contender)
      const thisLoad = round > 0 ? load : { ...load, seconds, inspect: true }
      const measurement = await drive(contender.url, requests(round, contender), thisLoad)
      if (round > 0) rounds.get(contender)!.push(measurement)
      // What was under way when wrk stopped must not run into the next contender's time.
      await setTimeout(Math.min(2000, measurement.p99))
    }
  }
  return [...rounds].map(([{ name, pid }, runs]) => ({
    name,
    perSecond: median(runs.map((run) => run.perSecond)),
    p50: median(runs.map((run) => run.p50)),
    p99: median(runs.map((run) => run.p99)),
    megabytes: peakMegabytes(pid),
  }))
}

export function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1]!
}
