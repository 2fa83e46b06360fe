import { ApolloClient, ApolloLink, HttpLink, InMemoryCache } from '@apollo/client'
import { PersistedQueryLink } from '@apollo/client/link/persisted-queries'
import { RetryLink } from '@apollo/client/link/retry'
import { relayStylePagination } from '@apollo/client/utilities'

async function sha256(text: string): Promise<string> {
  const digest = await crypto.subtle.digest('SHA-256', new TextEncoder().encode(text))
  return Array.from(new Uint8Array(digest), (byte) => byte.toString(16).padStart(2, '0')).join('')
}

export const client = new ApolloClient({
  link: ApolloLink.from([
    // Every mutation here is safe to repeat: a like counts once, an order has a key, a draw is once a day.
    new RetryLink({ attempts: { max: 3 } }),
    // Queries go out as a hash by GET, so the browser asks with an ETag and often gets 304.
    new PersistedQueryLink({ sha256, useGETForHashedQueries: true }),
    new HttpLink({
      uri: import.meta.env.VITE_GATEWAY_URL,
      // A real shop takes this token from its identity provider.
      headers: { authorization: `Bearer ${import.meta.env.VITE_MEMBER_TOKEN}` },
    }),
  ]),
  cache: new InMemoryCache({
    typePolicies: { Query: { fields: { products: relayStylePagination(['query', 'filter', 'sort']) } } },
  }),
})
