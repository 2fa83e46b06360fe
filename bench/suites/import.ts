// `seed` and `import` against the bare driver, which stores the same rows in the same tables.
import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { connect } from '../peers/driver.js'
import { insertBare } from '../peers/insert-bare.js'
import { onClose, scoped } from '../support/cleanup.ts'
import { dataset, ENGINES, shelfgate, type Engine } from '../support/dataset.ts'
import { isWanted } from '../support/options.ts'
import { printTable, target } from '../support/report.ts'
import { timeCommand } from '../support/time-command.ts'

const ROWS = Number(process.env.BENCH_ROWS ?? 1_000_000)
const CATALOG_TABLES = ['brands', 'categories', 'products', 'books']
const SEARCH_TABLES = ['search_documents', 'search_suggestions', 'search_postings']

type Env = Record<string, string>

export async function run() {
  for (const kind of ['products', 'books']) {
    for (const engine of ENGINES) {
      if (isWanted(`${kind} on ${engine}`)) await scoped(() => compare(kind, engine))
    }
  }
}

async function compare(kind: string, engine: Engine) {
  const seeded = await emptyShop('seeded', engine)
  const file = join(seeded.DATA_DIR!, 'catalog.csv')
  const seed = await timeCommand(['seed', `--${kind}`, String(ROWS)], seeded)
  await requireAllRows(seeded)
  const exported = await timeCommand(['export'], seeded, file)

  const [catalogSeconds, searchSeconds] = await scoped(async () => {
    const env = await emptyShop('bare', engine)
    const seconds = [
      await insertBare(CATALOG_TABLES, seeded, env),
      await insertBare(SEARCH_TABLES, seeded, env),
    ]
    await requireAllRows(env)
    return seconds
  })
  const bareSeconds = catalogSeconds + searchSeconds

  const env = await emptyShop('imported', engine)
  const imported = await timeCommand(['import', file], env)
  await requireAllRows(env)

  printTable(
    `${ROWS.toLocaleString('en')} ${kind} on ${engine}`,
    Object.entries({
      'Bare driver, without the search index': { seconds: catalogSeconds, megabytes: '' },
      'Bare driver': { seconds: bareSeconds, megabytes: '' },
      seed,
      import: imported,
      export: exported,
    }).map(([name, { seconds, megabytes }]) => ({
      Work: name,
      'Rows a second': ROWS / seconds,
      'Peak memory, MB': megabytes,
    })),
  )
  for (const [name, { seconds, megabytes }] of Object.entries({ seed, import: imported })) {
    target(`${name}'s share of the bare driver's rate`, bareSeconds / seconds, { atLeast: 0.333 })
    target(`${name}'s peak memory in MB`, megabytes, { atMost: 300 })
  }
}

async function emptyShop(name: string, engine: Engine): Promise<Env> {
  let folder = ''
  // Added first, so that it runs after the database has stopped.
  onClose(() => folder && rmSync(folder, { recursive: true, force: true }))
  const env = await dataset(`import-${name}`, engine, [], { fresh: true })
  folder = env.DATA_DIR!
  await shelfgate(['migrate'], env)
  return env
}

async function requireAllRows(env: Env) {
  const driver = await connect(env)
  const [{ count }] = await driver.query(
    'SELECT COUNT(*) AS count FROM products JOIN search_documents USING (id)',
  )
  await driver.close()
  if (count !== ROWS) throw new Error(`The shop holds ${count} searchable products, not ${ROWS}.`)
}
