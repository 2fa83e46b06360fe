// The limit: node:http with nothing but a table of answers, which it copies once from the server at ORIGINAL.
import { createServer } from 'node:http'

const answers = new Map()

async function copy(request, body) {
  const url = new URL(request.url, process.env.ORIGINAL)
  const reply = await fetch(url, {
    method: request.method,
    headers: { 'content-type': 'application/json' },
    body: body || undefined,
  })
  const bytes = Buffer.from(await reply.arrayBuffer())
  return answers.set(body || request.url, bytes).get(body || request.url)
}

const server = createServer((request, response) => {
  const send = (bytes) =>
    response.writeHead(200, { 'content-type': 'application/json', 'content-length': bytes.length }).end(bytes)
  const answer = (body) => {
    const bytes = answers.get(body || request.url)
    if (bytes) send(bytes)
    else copy(request, body).then(send)
  }
  if (request.method === 'GET') return answer('')
  let body = ''
  request.on('data', (chunk) => (body += chunk)).on('end', () => answer(body))
}).listen(0, '127.0.0.1', () => console.log(`http://127.0.0.1:${server.address().port}/graphql`))
