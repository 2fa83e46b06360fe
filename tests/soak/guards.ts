import { cpSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { packageRoot } from '../../src/platform/package.ts'

/** What `--without` can take out, to show that the soak notices: a compiled file, its text and the stand-in. */
export const GUARDS = {
  'row-locks': ['platform/database/dialect.js', "raw('FOR UPDATE')", 'empty'],
  'idempotency-keys': [
    'features/orders/cart.js',
    'digest(memberId, idempotencyKey)',
    'digest(Math.random())',
  ],
  'lost-log': ['platform/cache/change-log.js', 'this.isHeard && ', ''],
  'private-answers': ['graphql/context.js', 'isPrivate = true', 'isPrivate = false'],
  'search-fallback': ['features/search/opensearch/failover.js', '.catch(() => undefined)', ''],
  'masked-errors': ['graphql/errors.js', ', ...INTERNAL_ERROR }', ' }'],
}

/** The soak runs a copy of the build, so a rebuild meanwhile changes nothing. Returns its command line. */
export function copyOfGateway(folder: string, withoutGuards: string[]) {
  for (const name of ['dist', 'prisma', 'package.json'])
    cpSync(join(packageRoot, name), join(folder, name), { recursive: true })
  symlinkSync(join(packageRoot, 'node_modules'), join(folder, 'node_modules'))

  for (const guard of withoutGuards) {
    const [file, text, standIn] = GUARDS[guard]
    const path = join(folder, 'dist/src', file)
    const code = readFileSync(path, 'utf8')
    if (!code.includes(text)) throw new Error(`The guard ${guard} is no longer in ${file}.`)
    writeFileSync(path, code.replaceAll(text, standIn))
  }
  return join(folder, 'dist/src/main.js')
}
