import { createRequire } from 'node:module'
import { dirname } from 'node:path'

const require = createRequire(import.meta.url)

/** The folder of `package.json`, whether the code runs from `src` or from `dist`. */
export const packageRoot: string = dirname(require.resolve('#package'))

export const { version } = require('#package') as { version: string }
