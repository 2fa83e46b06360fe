import type { Position } from '../../../graphql/relay/cursor.ts'
import type { Shop } from '../../../platform/shop.ts'
import { matchOf, tiersAhead, type Match } from '../matches.ts'
import { NO_BOOK } from '../places.ts'
import type { Search, SearchIndex } from '../search.ts'
import { clientOf } from './client.ts'

/** A request may wait for a page and then for a count, and the database has yet to answer both. */
export const TIMEOUT_MS = 400

interface Answer {
  error?: { type: string }
  timed_out: boolean
  _shards: { failed: number }
  hits?: { total?: { value: number }; hits?: { sort: [number | bigint, number] }[] }
}

/** One OpenSearch index. It knows neither stock nor likes. Whatever is not a whole answer is an error. */
export function clusterIndex(shop: Shop, alias: string): SearchIndex {
  async function ask(searches: object[]): Promise<Answer[]> {
    const client = await clientOf(shop)
    const { body } = await client.msearch(
      {
        index: alias,
        body: searches.flatMap((search) => [{}, search]),
        filter_path: ['error.type', 'timed_out', '_shards.failed', 'hits.total', 'hits.hits.sort'].map(
          (path) => `responses.${path}`,
        ),
      },
      { requestTimeout: TIMEOUT_MS },
    )
    const answers = body.responses as unknown as Answer[]
    for (const { error, timed_out, _shards } of answers) {
      if (error) throw new Error(error.type)
      if (timed_out || _shards.failed > 0) throw new Error('Only a part of the index answered.')
    }
    return answers
  }

  return {
    async scan(search, stretch) {
      const byPlace = search.order === 'relevance' || search.order === 'obscurity'
      const tiers = byPlace
        ? tiersAhead(search, stretch)
        : [{ match: matchOf(search), base: 0n, from: stretch.from }]
      if (tiers.length === 0) return []
      const direction = stretch.descending ? 'desc' : 'asc'
      const answers = await ask(
        tiers.map(({ match, from }) => ({
          query: queryOf(search, match),
          sort: [{ [byPlace ? 'obscurity' : search.order]: direction }, { id: direction }],
          search_after: from ? [String(from.key), from.id] : undefined,
          size: stretch.limit,
          track_total_hits: false,
          stored_fields: '_none_',
        })),
      )
      const positions = answers.flatMap(({ hits }, index): Position[] =>
        (hits?.hits ?? []).map(({ sort: [key, id] }) => ({ key: tiers[index]!.base + BigInt(key), id })),
      )
      return positions.slice(0, stretch.limit)
    },

    async count(search) {
      const [answer] = await ask([
        { query: queryOf(search, matchOf(search)), size: 0, track_total_hits: true },
      ])
      return answer!.hits!.total!.value
    },
  }
}

function queryOf({ ranges, booksOnly }: Search, { all, without }: Match): object {
  const has = (term: string): object => ({ term: { terms: term } })
  const filter = [
    ...all.map((group) => (group.length === 1 ? has(group[0]!) : { bool: { should: group.map(has) } })),
    ...ranges.map(({ column, min, max }) => ({
      range: { [column]: { gte: String(min), lte: String(max) } },
    })),
  ]
  const excluded = [
    ...(without === undefined ? [] : [has(without)]),
    ...(booksOnly ? [{ term: { obscurity: NO_BOOK } }] : []),
  ]
  return { bool: { filter, must_not: excluded } }
}
