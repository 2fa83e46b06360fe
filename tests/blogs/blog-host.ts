// A stand-in for a server of blogs, and the feeds that it serves.
import { hash } from 'node:crypto'
import { setTimeout } from 'node:timers/promises'
import { startStandIn } from '../outbound/stand-in.ts'

/** An element for each field. Values are markup, so that a test decides what is escaped. */
export const tags = (fields: Record<string, unknown>) =>
  Object.entries(fields)
    .filter(([, value]) => value !== undefined)
    .map(([name, value]) => `<${name}>${value}</${name.split(' ')[0]}>`)
    .join('')

export const rss = (items: Record<string, unknown>[], channel = {}) =>
  `<rss version="2.0"><channel>${tags({ title: 'Low Tide', ...channel })}${items.map((item) => tags({ item: tags(item) })).join('')}</channel></rss>`

export const atom = (entries: string[], attributes = '') =>
  `<feed xmlns="http://www.w3.org/2005/Atom" ${attributes}><title>Low Tide</title>${entries.join('')}</feed>`

export const item = (n: number | string, fields = {}) => ({
  guid: `http://blog.example/?p=${n}`,
  title: `Post ${n}`,
  link: `https://blog.example/${n}`,
  ...fields,
})

/** `pages` holds a body or a handler for each path. A body gets an ETag, unless `validators` is off. */
export async function startBlogHost({ delayMs = 0, validators = true } = {}) {
  const pages = {}
  const server = await startStandIn(async (request, response) => {
    if (delayMs > 0) await setTimeout(delayMs)
    const page = pages[request.url!]
    if (typeof page === 'function') return page(request, response)
    if (page === undefined) return response.writeHead(404).end('<html>Not found</html>')
    if (!validators) return response.end(page)
    const etag = `W/"${hash('md5', page)}"`
    if (request.headers['if-none-match'] === etag) response.writeHead(304).end()
    else response.writeHead(200, { etag, 'content-type': 'text/html' }).end(page)
  })
  return { ...server, pages }
}

export const answer =
  (status: number, headers = {}, body: string | Buffer = '') =>
  (_request, response) =>
    response.writeHead(status, headers).end(body)
