import { startOpenSearch } from './opensearch.ts'

/** Every project inherits this setup and what the root provides, so the root alone starts the server. */
export default async function setup(project) {
  if (!project.isRootProject()) return
  const server = await startOpenSearch()
  project.provide('openSearchUrl', server.url)
  return () => server.stop()
}
