// How long each request past a limit takes to be refused, with a 256 MB heap.
import { pastTheLimit } from '../../tests/support/past-the-limit.ts'
import { dataset } from '../support/dataset.ts'
import { startShelfgate } from '../support/processes.ts'
import { printTable, target } from '../support/report.ts'

export async function run() {
  const env = await dataset('empty', 'sqlite', [], { fresh: true })
  const { url } = await startShelfgate({ ...env, NODE_OPTIONS: '--max-old-space-size=256' })
  const rows = []
  for (const [limit, query, variables, message] of pastTheLimit) {
    const request = {
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify({ query, variables }),
    }
    const startedAt = performance.now()
    const { errors } = await (await fetch(url, { method: 'POST', ...request })).json()
    rows.push({ Request: limit, ms: performance.now() - startedAt })
    if (!errors?.[0].message.match(message)) throw new Error(`"${limit}" was not refused by name.`)
  }
  printTable('Refusals', rows)
  target('the slowest refusal in ms', Math.max(...rows.map(({ ms }) => ms)), { atMost: 1000 })
}
