import { readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { packageRoot, version } from '../platform/package.ts'
import { textReply, type Reply } from './reply.ts'

/** The tokens that the demo, and only the demo, hands to its playground. */
export interface DemoTokens {
  member: string
  staff: string
}

/** What `scripts/build-playground.ts` writes, by type. */
export const PLAYGROUND_FILES = {
  'graphiql.js': 'text/javascript',
  'graphiql.css': 'text/css',
  'start.js': 'text/javascript',
  'sample-values.js': 'text/javascript',
  'tabs.json': 'application/json',
}

const POLICY =
  "default-src 'self'; style-src 'self' 'unsafe-inline'; font-src data:; img-src data:; frame-ancestors 'none'"

/** Its addresses are relative, so it also works where a proxy serves the gateway under a prefix. */
export function playgroundPage(tokens?: DemoTokens): Reply {
  const data = tokens ? ` data-member="${tokens.member}" data-staff="${tokens.staff}"` : ''
  const page = `<!doctype html>
<html lang="en">
  <meta charset="utf-8">
  <meta name="viewport" content="width=device-width, initial-scale=1">
  <title>Shelfgate playground</title>
  <link rel="icon" href="data:,">
  <link rel="stylesheet" href="graphql/graphiql.css?${version}">
  <body style="margin: 0">
    <div id="playground" style="height: 100dvh"${data}></div>
    <script src="graphql/graphiql.js?${version}"></script>
    <script src="graphql/start.js?${version}" type="module"></script>
  </body>
</html>
`
  const reply = textReply(200, 'text/html; charset=utf-8', page, ['content-security-policy', POLICY])
  return { ...reply, isForOwnOrigin: true }
}

export async function playgroundFile(name: string, type: string): Promise<Reply> {
  const body = await readFile(join(packageRoot, 'dist/playground', name))
  const headers = ['content-type', `${type}; charset=utf-8`, 'content-length', String(body.length)]
  return { status: 200, headers: [...headers, 'cache-control', 'public, max-age=3600'], body }
}
