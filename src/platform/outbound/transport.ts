import { promisify } from 'node:util'
import { brotliDecompress, gunzip, inflate } from 'node:zlib'
import { Agent, request, type Dispatcher } from 'undici'
import { version } from '../package.ts'
import { guardedConnector } from './guard.ts'
import { OutboundError } from './outbound-error.ts'
import type { Reply, Request } from './outbound.ts'
import { retryAfterMs } from './retry-after.ts'

const MAX_MEGABYTES = 5
export const MAX_BYTES = MAX_MEGABYTES * 2 ** 20
const TOO_LARGE = `the answer is larger than ${MAX_MEGABYTES} MB`

const decompressors = new Map<string | undefined, (bytes: Buffer, limit: object) => Promise<Buffer>>([
  ['gzip', promisify(gunzip)],
  ['deflate', promisify(inflate)],
  ['br', promisify(brotliDecompress)],
])

const causes: Record<string, string> = {
  ENOTFOUND: 'the host name is unknown',
  ECONNREFUSED: 'the connection was refused',
  ECONNRESET: 'the connection was cut',
  UND_ERR_SOCKET: 'the connection was cut',
  Z_BUF_ERROR: 'the compressed answer is cut off',
  Z_DATA_ERROR: 'the compressed answer is damaged',
}

/** One request and its whole answer, with no retry or redirect. */
export class Transport {
  // Two pools, so that a user's address never gets a connection that was opened without the guard.
  private readonly open = new Agent()
  private readonly guarded: Agent

  constructor(
    allowList: readonly string[],
    private readonly now: () => number,
  ) {
    this.guarded = new Agent({ connect: guardedConnector(allowList) })
  }

  async exchange(url: URL, options: Request, signal: AbortSignal): Promise<Reply> {
    try {
      const response = await request(url, {
        dispatcher: options.trusted ? this.open : this.guarded,
        method: options.method ?? 'GET',
        headers: { 'user-agent': `Shelfgate/${version}`, 'accept-encoding': 'gzip, br', ...options.headers },
        body: options.body,
        signal,
      })
      const header = (name: string): string | undefined => [response.headers[name]].flat()[0]
      const body = options.ignoreBody ? discard(response) : await read(response, header('content-encoding'))
      const wait = retryAfterMs(header('retry-after'), this.now())
      return { status: response.statusCode, header, body, url, retryAfterMs: wait, moved: false }
    } catch (error) {
      throw explain(error as NodeJS.ErrnoException)
    }
  }
}

function discard({ body }: Dispatcher.ResponseData): Buffer {
  body.dump({ limit: 65_536, signal: AbortSignal.timeout(1000) }).catch(() => {})
  return Buffer.alloc(0)
}

async function read({ body }: Dispatcher.ResponseData, encoding: string | undefined): Promise<Buffer> {
  const chunks: Buffer[] = []
  let size = 0
  for await (const chunk of body as AsyncIterable<Buffer>) {
    if ((size += chunk.length) > MAX_BYTES) throw new OutboundError(TOO_LARGE)
    chunks.push(chunk)
  }
  const bytes = Buffer.concat(chunks)
  const decompress = decompressors.get(encoding?.toLowerCase())
  return decompress && size > 0 ? decompress(bytes, { maxOutputLength: MAX_BYTES }) : bytes
}

/** Goes by the error's code alone, because its message can repeat a header or an address with a key in it. */
function explain(error: NodeJS.ErrnoException): OutboundError {
  if (error instanceof OutboundError) return error
  if (error.code === 'ERR_BUFFER_TOO_LARGE') return new OutboundError(TOO_LARGE)
  const code = error.code ?? error.name
  return new OutboundError(causes[code] ?? `the request failed (${code})`, true)
}
