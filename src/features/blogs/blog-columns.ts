import type { Row } from '../../platform/database/update-rows.ts'
import { addressKey } from './digest.ts'
import type { Fetched } from './fetch-feed.ts'

export function addressColumns(feedUrl: string): Row {
  return { feed_url: feedUrl, feed_key: addressKey(feedUrl) }
}

export function feedColumns({ feed, version }: Fetched, knownTitle: string): Row {
  return {
    title: feed?.title || knownTitle,
    etag: version.etag,
    last_modified: version.lastModified,
    body_digest: version.bodyDigest,
  }
}

export function successColumns(startedAt: number): Row {
  return { collected_at: startedAt, last_error: null, paused_at: 0, pause_ms: 0 }
}
