import { existsSync, readFileSync } from 'node:fs'
import { buildSchema, findBreakingChanges } from 'graphql'
import { expect, it } from 'vitest'
import { gatewaySchema } from '../src/app.ts'

const CONTRACT = new URL('../../shared/contract.graphql', import.meta.url)

it('serves every operation that the contract allows', ({ skip }) => {
  skip(!existsSync(CONTRACT), 'there is no ../shared/contract.graphql beside this checkout')
  const contract = buildSchema(readFileSync(CONTRACT, 'utf8'))
  expect(findBreakingChanges(contract, gatewaySchema())).toEqual([])
})
