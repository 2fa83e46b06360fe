// Shelfgate as it would be if it kept no rankings.
import 'reflect-metadata'
import { rankings } from '../../dist/src/features/rankings/rankings.feature.js'
import { serveUntilSignal } from '../../dist/src/commands/serve.js'
import { readSettings } from '../../dist/src/platform/settings.js'

rankings.listeners = []
console.log((await serveUntilSignal(readSettings())).url)
