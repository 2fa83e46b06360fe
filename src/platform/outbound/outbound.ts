import { setTimeout as sleep } from 'node:timers/promises'
import { perShop, type Shop } from '../shop.ts'
import { ForbiddenAddress, OutboundError } from './outbound-error.ts'
import type { RateLimit } from './rate-limit.ts'
import { HostSlots } from './slots.ts'

export const MAX_PER_HOST = 10
const MAX_OVERALL = 256
const TIMEOUT_MS = 10_000
const RETRIES = 2
const RETRY_DELAY_MS = 500
/** A server that asks for a longer wait is left to the caller. */
const MAX_RETRY_DELAY_MS = 3000
const MAX_REDIRECTS = 5
const RETRIED = [408, 429, 500, 502, 503, 504]
const PERMANENT = [301, 308]
const REDIRECTS = [...PERMANENT, 302, 303, 307]

export interface Request {
  /** A GET is retried and follows redirects. A POST is sent once, to one address. */
  method?: 'GET' | 'POST'
  /** With names in lower case. */
  headers?: Record<string, string>
  body?: string
  /** The address is from the operator's settings, so it may be private. */
  trusted?: boolean
  /** For all attempts and redirects together. Waiting for a turn does not count. */
  timeoutMs?: number
  /** Answers as soon as the headers are in, with an empty body. */
  ignoreBody?: boolean
  rateLimit?: RateLimit
  /** Nobody waits for the answer, so other requests go first. */
  background?: boolean
  /** Gives the request up, as when the shop closes. */
  signal?: AbortSignal
}

export interface Reply {
  status: number
  header: (name: string) => string | undefined
  /** Decompressed. */
  body: Buffer
  /** The address that answered, after redirects. */
  url: URL
  /** Whether redirects led here, all of them permanent. */
  moved: boolean
  retryAfterMs: number | undefined
}

const clientOf = perShop(async (shop) => {
  const { Transport } = await import('./transport.ts')
  const transport = new Transport(shop.settings.OUTBOUND_ALLOW, shop.now)
  return { transport, slots: new HostSlots(MAX_PER_HOST, MAX_OVERALL) }
})

/** The shop's one way to other hosts. Any status is a reply; no whole answer is an `OutboundError`. */
export async function send(shop: Shop, address: string | URL, request: Request = {}): Promise<Reply> {
  const call = new Call(shop, request)
  return request.method === 'POST' ? call.once(new URL(address)) : call.following(new URL(address))
}

class Call {
  private readonly timeoutMs: number
  private spentMs = 0

  constructor(
    private readonly shop: Shop,
    private request: Request,
  ) {
    this.timeoutMs = request.timeoutMs ?? TIMEOUT_MS
  }

  async following(url: URL): Promise<Reply> {
    let permanent = true
    for (let hops = 0; hops <= MAX_REDIRECTS; hops++) {
      const reply = await this.retrying(url)
      const location = REDIRECTS.includes(reply.status) && reply.header('location')
      if (!location) return { ...reply, moved: hops > 0 && permanent }
      permanent &&= PERMANENT.includes(reply.status)
      // Headers arrive as Latin-1, but a server that leaves an address unescaped writes it in UTF-8.
      const next = URL.parse(Buffer.from(location, 'latin1').toString(), url.href)
      if (!next || !/^https?:$/.test(next.protocol)) {
        throw new ForbiddenAddress('it redirects to something other than an http or https address')
      }
      if (next.origin !== url.origin) this.leaveOrigin()
      url = next
    }
    throw new OutboundError(`it redirects more than ${MAX_REDIRECTS} times`)
  }

  /** Neither the operator's trust nor a key goes along to another origin. */
  private leaveOrigin(): void {
    const headers = { ...this.request.headers }
    delete headers.authorization
    this.request = { ...this.request, headers, trusted: false }
  }

  private async retrying(url: URL): Promise<Reply> {
    for (let retriesLeft = RETRIES; retriesLeft > 0; retriesLeft--) {
      const reply = await this.once(url).catch((error: OutboundError) => {
        if (!error.transient || this.request.signal?.aborted) throw error
      })
      const delay = reply?.retryAfterMs ?? RETRY_DELAY_MS
      if (reply && (!RETRIED.includes(reply.status) || delay > MAX_RETRY_DELAY_MS)) return reply
      await sleep(delay)
    }
    return this.once(url)
  }

  async once(url: URL): Promise<Reply> {
    const { transport, slots } = await clientOf(this.shop)
    const priority = this.request.background ? 0 : 1
    await this.request.rateLimit?.waitForTurn(priority, this.request.signal)
    const exchange = (signal: AbortSignal): Promise<Reply> => transport.exchange(url, this.request, signal)
    return slots.run(url.host, () => this.inTime(exchange), priority)
  }

  private inTime(exchange: (signal: AbortSignal) => Promise<Reply>): Promise<Reply> {
    const { signal } = this.request
    const startedAt = performance.now()
    const controller = new AbortController()
    const giveUp = (cause: string) => () => controller.abort(new OutboundError(cause))
    const cancel = giveUp('the request was cancelled')
    const late = giveUp(`no whole answer came within ${this.timeoutMs / 1000} s`)
    const timer = setTimeout(late, Math.max(0, this.timeoutMs - this.spentMs))
    return new Promise<Reply>((resolve, reject) => {
      // undici heeds a signal only once it has a connection.
      controller.signal.addEventListener('abort', () => reject(controller.signal.reason as Error))
      signal?.addEventListener('abort', cancel)
      if (signal?.aborted) cancel()
      else exchange(controller.signal).then(resolve, reject)
    }).finally(() => {
      clearTimeout(timer)
      signal?.removeEventListener('abort', cancel)
      this.spentMs += performance.now() - startedAt
    })
  }
}
