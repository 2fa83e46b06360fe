import type { IncomingMessage } from 'node:http'
import { promisify } from 'node:util'
import { brotliDecompress, gunzip, inflate } from 'node:zlib'
import { OutboundError } from './outbound-error.ts'

const MAX_MEGABYTES = 5
const MAX_BYTES = MAX_MEGABYTES * 2 ** 20
const DISCARD_MS = 1000

const decompressors = new Map<string | undefined, (bytes: Buffer, limit: object) => Promise<Buffer>>([
  ['gzip', promisify(gunzip)],
  ['deflate', promisify(inflate)],
  ['br', promisify(brotliDecompress)],
])

const tooLarge = (): Error => new OutboundError(`the answer is larger than ${MAX_MEGABYTES} MB`)

/** The whole body, decompressed. */
export async function readBody(response: IncomingMessage): Promise<Buffer> {
  const chunks: Buffer[] = []
  let size = 0
  await new Promise((resolve, reject) => {
    response.on('end', resolve).on('error', reject)
    response.on('data', (chunk: Buffer) => {
      if ((size += chunk.length) > MAX_BYTES) response.destroy(tooLarge())
      else chunks.push(chunk)
    })
  })
  const bytes = Buffer.concat(chunks)
  const decompress = decompressors.get(response.headers['content-encoding']?.toLowerCase())
  if (!decompress || size === 0) return bytes
  return decompress(bytes, { maxOutputLength: MAX_BYTES }).catch((error: NodeJS.ErrnoException) => {
    if (error.code === 'ERR_BUFFER_TOO_LARGE') throw tooLarge()
    // A redirect or a failure means what its status says, also when its page is wrongly labelled.
    if (response.statusCode! >= 300) return Buffer.alloc(0)
    const fault = error.code === 'Z_BUF_ERROR' ? 'cut off' : 'damaged'
    throw new OutboundError(`the compressed answer is ${fault}`, true)
  })
}

/** A body that ends soon leaves its connection to the next request. */
export function discardBody(response: IncomingMessage): Buffer {
  const timer = setTimeout(() => response.destroy(), DISCARD_MS)
  response.on('close', () => clearTimeout(timer)).resume()
  return Buffer.alloc(0)
}
