import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it } from 'vitest'
import { emptyShop, startInstance } from '../support/shop.ts'
import { runTool } from './tools.ts'
import { get } from './wire.ts'

it('has generated operations that are up to date (else run `npm run codegen`)', async () => {
  await expect(runTool('graphql-codegen', ['--check'])).resolves.toBeUndefined()
})

it("runs the persisted documents of Code Generator's client preset", async () => {
  const env = await emptyShop()
  const [config, output] = ['codegen.json', 'gql/persisted-documents.json'].map((name) =>
    join(env.DATA_DIR, name),
  )
  const preset = { preset: 'client', presetConfig: { persistedDocuments: true } }
  writeFileSync(
    config,
    JSON.stringify({
      schema: 'schema.graphql',
      documents: 'tests/clients/operations/*.graphql',
      generates: { [`${env.DATA_DIR}/gql/`]: preset },
    }),
  )
  await runTool('graphql-codegen', ['--config', config])

  const shop = await startInstance({ ...env, PERSISTED_QUERIES: output, PERSISTED_QUERIES_ONLY: 'true' })
  const [documentId] = Object.entries(JSON.parse(readFileSync(output, 'utf8'))).find(([, text]) =>
    text.includes('query Shelf'),
  )
  expect((await get(shop, { documentId })).data.products.edges).toEqual([])
})
