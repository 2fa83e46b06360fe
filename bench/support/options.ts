import { parseArgs } from 'node:util'

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    only: { type: 'string', default: '' },
    rounds: { type: 'string', default: '3' },
    seconds: { type: 'string', default: '2' },
    chart: { type: 'string' },
    prepare: { type: 'boolean', default: false },
  },
})

export const suiteNames = positionals

export const options = {
  rounds: Number(values.rounds),
  seconds: Number(values.seconds),
  prepare: values.prepare,
  chart: values.chart,
}

/** Whether `--only` asks for the case with this title. */
export function isWanted(title: string): boolean {
  return new RegExp(values.only, 'i').test(title)
}
