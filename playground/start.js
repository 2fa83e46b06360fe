/* global document, location, GraphiQL, React, ReactDOM */
import { roleOf, sampleValues } from './sample-values.js'

const root = document.getElementById('playground')
// Only the demo's page carries tokens.
const tokens = root.dataset
const headersOf = (role) => (tokens[role] ? { Authorization: `Bearer ${tokens[role]}` } : {})
const pretty = (object) => (Object.keys(object).length > 0 ? JSON.stringify(object, null, 2) : '')

async function fetcher(parameters, { headers }) {
  const response = await fetch(location.pathname, {
    method: 'POST',
    headers: { 'Content-Type': 'application/json', ...headers },
    body: JSON.stringify(parameters),
  })
  return response.json()
}

const [tabs, samples] = await Promise.all([
  fetch(new URL('tabs.json', import.meta.url)).then((response) => response.json()),
  sampleValues(async (query) => (await fetcher({ query }, { headers: headersOf('member') })).data),
])

const defaultTabs = tabs.map((query) => {
  const used = Object.entries(samples).filter(([name]) => query.includes(`$${name}:`))
  return {
    query,
    variables: pretty(Object.fromEntries(used.map(([name, value = '']) => [name, value]))),
    headers: pretty(headersOf(roleOf(query))),
  }
})

// Saved tabs come back without their headers, and the demo's ids and tokens last only a day.
const forgetful = { length: 0, getItem: () => null, setItem() {}, removeItem() {}, clear() {} }

ReactDOM.createRoot(root).render(
  React.createElement(
    GraphiQL,
    { fetcher, defaultTabs, defaultEditorToolsVisibility: true, storage: tokens.member && forgetful },
    React.createElement(GraphiQL.Logo, null, 'Shelfgate'),
  ),
)
