import DataLoader from 'dataloader'
import type { MaybeAsync } from '../maybe-async.ts'
import type { Shop } from '../shop.ts'
import { Layer, type Entry } from './layer.ts'
import { SharedCache } from './shared-cache.ts'

/** Writes end entries at once. This ends what was changed behind the gateway's back. */
export const TTL_MS = 15 * 60_000

/** Rows by key. Values are plain data, shared between requests: nobody changes one. */
export interface Loader<Key, Value> {
  /** Unique among loaders. Keys are numbers or strings. */
  name: string
  /** One statement for all keys. A key that is left out is cached as null. */
  load(shop: Shop, keys: Key[]): Promise<Iterable<readonly [Key, Value]>>
  tags(key: Key, value: Value | null): string[]
}

/** One value, such as a page of ids or a count. The key names all that the value depends on. */
export interface Reading<Value> {
  key: string
  tags: readonly string[]
  load(shop: Shop): Promise<Value>
}

type Found = Pick<Entry<unknown>, 'value' | 'tags'>

/** Reads through this process's layers, then Redis, then the database. */
export class Cache {
  readonly rows: Layer<unknown>
  readonly pages: Layer<unknown>
  private readonly shared: SharedCache | undefined
  private readonly flights = new Map<string, Promise<Entry<unknown>>>()
  private readonly batches = new Map<object, DataLoader<unknown, Entry<unknown>>>()

  constructor(private readonly shop: Shop) {
    this.rows = new Layer(shop, 'rows')
    this.pages = new Layer(shop, 'pages')
    this.shared = shop.redis && new SharedCache(shop.redis, TTL_MS)
  }

  row<Key, Value>(loader: Loader<Key, Value>, key: Key): MaybeAsync<Entry<Value | null>> {
    const cacheKey = rowKey(loader, key)
    const entry =
      this.rows.get(cacheKey) ?? this.loadOnce(this.rows, cacheKey, () => this.batchOf(loader).load(key))
    return entry as MaybeAsync<Entry<Value | null>>
  }

  read<Value>(reading: Reading<Value>): MaybeAsync<Entry<Value>> {
    const { key, tags } = reading
    const load = async (): Promise<Found[]> => [{ value: await reading.load(this.shop), tags }]
    const fill = async (): Promise<Entry<unknown>> => (await this.fill(this.pages, [key], load))[0]!
    return (this.pages.get(key) ?? this.loadOnce(this.pages, key, fill)) as MaybeAsync<Entry<Value>>
  }

  /** Stores a row as the change at `position` left it. */
  put<Key, Value>(loader: Loader<Key, Value>, key: Key, value: Value | null, position: number): void {
    this.rows.set(rowKey(loader, key), this.stamp({ value, tags: loader.tags(key, value) }, position))
  }

  /** Simultaneous misses of one key share one load. */
  private loadOnce(
    layer: Layer<unknown>,
    key: string,
    load: () => Promise<Entry<unknown>>,
  ): Promise<Entry<unknown>> {
    const start = (): Promise<Entry<unknown>> => {
      const flight = load()
      const land = (): void => void this.flights.delete(key)
      flight.then(land, land)
      this.flights.set(key, flight)
      return flight
    }
    // A load under way may have begun before a write that this reader has to see. The next one cannot have.
    const joined = this.flights
      .get(key)
      ?.then((entry) => (layer.isGood(entry) ? entry : (this.flights.get(key) ?? start())))
    return joined ?? start()
  }

  /** One DataLoader serves all requests, so the misses of one turn of the event loop are one statement. */
  private batchOf<Key, Value>(loader: Loader<Key, Value>): DataLoader<Key, Entry<unknown>> {
    const loadBatch = (keys: readonly Key[]): Promise<Entry<unknown>[]> =>
      this.fill(
        this.rows,
        keys.map((key) => rowKey(loader, key)),
        async (indexes) => {
          const missing = indexes.map((index) => keys[index]!)
          const values = new Map(await loader.load(this.shop, missing))
          return missing.map((key) => {
            const value = values.get(key) ?? null
            return { value, tags: loader.tags(key, value) }
          })
        },
      )
    if (!this.batches.has(loader)) {
      const options = { cache: false, maxBatchSize: 900, batchScheduleFn: setImmediate }
      this.batches.set(loader, new DataLoader<Key, Entry<unknown>>(loadBatch, options))
    }
    return this.batches.get(loader)!
  }

  /** Takes from Redis what is good there, and loads the keys at the other indexes. */
  private async fill(
    layer: Layer<unknown>,
    keys: string[],
    load: (indexes: number[]) => Promise<Found[]>,
  ): Promise<Entry<unknown>[]> {
    const { changes } = this.shop
    const entries = this.shared ? await this.shared.getMany(keys) : []
    const missing = [...keys.keys()].filter((index) => {
      const entry = entries[index]
      // An entry from beyond the log's end is of a database that has since been restored.
      return !entry || entry.position > changes.latest || !layer.isGood(entry)
    })
    if (missing.length > 0) {
      const { position } = changes
      const found = await load(missing)
      missing.forEach((index, nth) => (entries[index] = this.stamp(found[nth]!, position)))
      this.shared?.setMany(missing.map((index) => [keys[index]!, entries[index]!]))
    }
    keys.forEach((key, index) => layer.set(key, entries[index]!))
    return entries as Entry<unknown>[]
  }

  private stamp({ value, tags }: Found, position: number): Entry<unknown> {
    return { value, tags, position, expiresAt: this.shop.now() + TTL_MS }
  }
}

function rowKey<Key>(loader: Loader<Key, unknown>, key: Key): string {
  return `${loader.name}:${key as string}`
}
