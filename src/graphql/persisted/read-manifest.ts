import { readFile } from 'node:fs/promises'
import { z } from 'zod'

export interface ListedDocument {
  id: string
  name?: string
  body: string
}

const apolloManifest = z
  .object({
    format: z.literal('apollo-persisted-query-manifest'),
    version: z.literal(1),
    operations: z.array(z.object({ id: z.string(), name: z.string().optional(), body: z.string() })),
  })
  .transform(({ operations }) => operations)

/** What Relay's compiler and GraphQL Code Generator write. */
const textsById = z
  .record(z.string(), z.string())
  .transform((texts) => Object.entries(texts).map(([id, body]) => ({ id, body })))

const manifest = z.union([apolloManifest, textsById])

export async function readManifest(path: string): Promise<ListedDocument[]> {
  const listed = manifest.safeParse(JSON.parse(new TextDecoder().decode(await readFile(path))))
  if (listed.success) return listed.data
  throw new Error('is neither an Apollo manifest of version 1 nor an object from ids to documents')
}
