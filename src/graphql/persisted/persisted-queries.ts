import { andThen, type MaybeAsync } from '../../platform/maybe-async.ts'
import type { Shop } from '../../platform/shop.ts'
import { clientError } from '../errors.ts'
import { RegisteredQueries } from './registered-queries.ts'
import { sha256, type TrustedDocuments } from './trusted-documents.ts'

/** The ways in which clients name a document. */
export interface DocumentParameters {
  query?: string | null
  documentId?: string | null
  doc_id?: string | null
  extensions?: { persistedQuery?: { sha256Hash: string } | null } | null
}

export interface Source {
  query: string
  /** Set when the client asks to call this text by its hash from now on. */
  register?: () => Promise<void>
}

/** Finds the text that a request means, and refuses what the safelist does not hold. */
export class PersistedQueries {
  private readonly registered: RegisteredQueries | undefined

  constructor(
    { settings, redis }: Shop,
    private readonly trusted: TrustedDocuments,
  ) {
    if (!settings.PERSISTED_QUERIES_ONLY) this.registered = new RegisteredQueries(redis)
    else if (settings.PERSISTED_QUERIES.length === 0)
      throw new Error(
        'PERSISTED_QUERIES: missing. With PERSISTED_QUERIES_ONLY and no list, nothing could run.',
      )
  }

  sourceOf({ query, documentId, doc_id, extensions }: DocumentParameters): MaybeAsync<Source> {
    const { registered } = this
    const hash = extensions?.persistedQuery?.sha256Hash
    if (hash !== undefined && registered) return this.automatic(registered, hash, query)

    const id = hash ?? documentId ?? doc_id
    if (id && query) throw clientError('CANNOT_SEND_PQ_ID_AND_BODY', 'Send an id or a query, not both.', 400)
    if (id) return { query: this.listed(id) }
    if (!query) throw clientError('BAD_REQUEST', 'The request has no query, and no id of one.', 400)
    return { query: registered ? query : this.safelisted(query) }
  }

  private automatic(registered: RegisteredQueries, hash: string, query?: string | null): MaybeAsync<Source> {
    if (query) {
      if (sha256(query) !== hash) throw clientError('BAD_REQUEST', 'provided sha does not match query', 400)
      return { query, register: () => registered.register(hash, query) }
    }
    return andThen(this.trusted.textOf(hash) ?? registered.find(hash), (query) => {
      // Clients compare this very message and code, and then send the text.
      if (!query) throw clientError('PERSISTED_QUERY_NOT_FOUND', 'PersistedQueryNotFound', 200)
      return { query }
    })
  }

  private listed(id: string): string {
    const text = this.trusted.textOf(id)
    if (!text) throw clientError('PERSISTED_QUERY_NOT_IN_LIST', 'No trusted document has this id.', 404)
    return text
  }

  private safelisted(query: string): string {
    const text = this.trusted.matching(query)
    if (!text)
      throw clientError('QUERY_NOT_IN_SAFELIST', 'This gateway runs only its trusted documents.', 403)
    return text
  }
}
