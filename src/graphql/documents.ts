import { InMemoryLRUCache, type KeyValueCache } from '@apollo/utils.keyvaluecache'
import { Kind, parse, specifiedRules, validate, type DocumentNode, type GraphQLSchema } from 'graphql'
import { MAX_COST, sizedAt } from './cost.ts'
import { documentLimits, MAX_TOKENS } from './limits.ts'
import type { Operations } from './operations.ts'
import type { TrustedDocuments } from './persisted/trusted-documents.ts'

const DOCUMENT_BYTES = 32 * 2 ** 20

/** What Apollo Server checks of a document that it sees for the first time. */
export const documentChecks = { parseOptions: { maxTokens: MAX_TOKENS }, validationRules: [documentLimits] }

/** The same checks ahead of time, and the compilation. Throws the first fault. */
export function compileDocument(schema: GraphQLSchema, operations: Operations, text: string): DocumentNode {
  const document = parse(text, documentChecks.parseOptions)
  const [fault] = validate(schema, document, [...specifiedRules, ...documentChecks.validationRules])
  if (fault) throw fault
  for (const definition of document.definitions) {
    if (definition.kind !== Kind.OPERATION_DEFINITION) continue
    const cost = operations.prepare(document, definition).cost(sizedAt(1, definition))
    if (cost > MAX_COST) throw new Error(`it costs at least ${cost}, and the limit is ${MAX_COST}`)
  }
  return document
}

/** Apollo Server's store of checked documents. No flood of others can push a trusted one out. */
export function documentStore(trusted: TrustedDocuments): KeyValueCache<DocumentNode> {
  const recent = new InMemoryLRUCache<DocumentNode>({
    maxSize: DOCUMENT_BYTES,
    sizeCalculation: documentBytes,
  })
  return {
    get(key) {
      // Apollo's key ends with the text's SHA-256.
      const document = trusted.documentOf(key.slice(-64))
      return document ? Promise.resolve(document) : recent.get(key)
    },
    set: (key, document) => recent.set(key, document),
    delete: (key) => recent.delete(key),
  }
}

/** A document keeps its text, its tokens and its compiled code alive. */
function documentBytes({ loc, tokenCount = 0 }: DocumentNode): number {
  return 10_000 + 2 * (loc?.source.body.length ?? 0) + 1500 * tokenCount
}
