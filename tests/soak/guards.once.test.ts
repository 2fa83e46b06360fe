import { rmSync } from 'node:fs'
import { expect, onTestFinished, test } from 'vitest'
import { scratchFolder } from '../support/servers.ts'
import { copyOfGateway, GUARDS, takeOut } from './guards.ts'

test('the soak finds each guard in the build, and refuses one that is gone', () => {
  const folder = scratchFolder()
  onTestFinished(() => rmSync(folder, { recursive: true }))
  copyOfGateway(folder)
  for (const guard of Object.keys(GUARDS)) {
    takeOut(guard, folder)
    expect(() => takeOut(guard, folder)).toThrow(`The guard ${guard} cannot be taken out`)
  }
})
