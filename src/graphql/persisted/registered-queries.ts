import { LRUCache } from 'lru-cache'
import type { Redis } from '../../platform/redis.ts'
import { sha256 } from './trusted-documents.ts'

/** A longer text still runs, but its client has to send it every time. */
const MAX_TEXT_LENGTH = 2 ** 16
const MEMORY_BYTES = 8 * 2 ** 20
export const MAX_SHARED = 2000
const SHARED_FOR_SECONDS = 7 * 86_400

/** Automatic persisted queries. Anyone may register one, so both stores are bounded. */
export class RegisteredQueries {
  private readonly texts = new LRUCache<string, string>({
    maxSize: MEMORY_BYTES,
    sizeCalculation: (text) => 200 + 2 * text.length,
  })

  constructor(private readonly redis: Redis | undefined) {}

  find(hash: string): string | undefined | Promise<string | undefined> {
    return this.texts.get(hash) ?? (this.redis && this.findShared(this.redis, hash))
  }

  async register(hash: string, text: string): Promise<void> {
    if (text.length > MAX_TEXT_LENGTH) return
    this.texts.set(hash, text)
    const { redis } = this
    await redis?.attempt(async (client) => {
      const [key, byAge] = [redis.key(`apq:${hash}`), redis.key('apq')]
      const [, , , surplus] = await Promise.all([
        client.set(key, text, 'EX', SHARED_FOR_SECONDS),
        client.zadd(byAge, Date.now(), key),
        client.expire(byAge, SHARED_FOR_SECONDS),
        client.zrange(byAge, '0', String(-MAX_SHARED - 1)),
      ])
      if (surplus.length > 0) await Promise.all([client.del(surplus), client.zrem(byAge, surplus)])
    })
  }

  private async findShared(redis: Redis, hash: string): Promise<string | undefined> {
    if (hash.length !== 64) return undefined
    const text = await redis.attempt((client) => client.get(redis.key(`apq:${hash}`)))
    if (!text || sha256(text) !== hash) return undefined
    this.texts.set(hash, text)
    return text
  }
}
