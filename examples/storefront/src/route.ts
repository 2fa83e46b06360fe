import { useSyncExternalStore } from 'react'

interface Route {
  productId?: string
  query?: string
}

export const linkTo = (route: Route): string => `#${new URLSearchParams({ ...route })}`

function subscribe(onChange: () => void): () => void {
  addEventListener('hashchange', onChange)
  return () => removeEventListener('hashchange', onChange)
}

export function useRoute(): Route {
  const hash = useSyncExternalStore(subscribe, () => location.hash)
  return Object.fromEntries(new URLSearchParams(hash.slice(1)))
}
