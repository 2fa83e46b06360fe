import DataLoader from 'dataloader'
import type { MaybeAsync } from '../maybe-async.ts'
import type { Shop } from '../shop.ts'
import { Layer, type Entry, type Key as LayerKey } from './layer.ts'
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

/** How a layer's misses are named and loaded. */
interface Source<Key> {
  layer: Layer<unknown>
  localKey(key: Key): LayerKey
  sharedKey(key: Key): string
  load(keys: Key[]): Promise<Found[]>
}

type RowSource<Key> = Source<Key> & { batch: DataLoader<Key, Entry<unknown>> }

const MAX_LOADERS = 64

/** Reads through this process's layers, then Redis, then the database. */
export class Cache {
  readonly rows: Layer<unknown>
  readonly pages: Layer<unknown>
  private readonly shared: SharedCache | undefined
  private readonly flights = new Map<LayerKey, Promise<Entry<unknown>>>()
  private readonly rowSources = new Map<object, RowSource<unknown>>()
  private readonly readings: Source<Reading<unknown>>

  constructor(private readonly shop: Shop) {
    this.rows = new Layer(shop, 'rows')
    this.pages = new Layer(shop, 'pages')
    this.shared = shop.redis && new SharedCache(shop.redis, TTL_MS)
    this.readings = {
      layer: this.pages,
      localKey: ({ key }) => key,
      sharedKey: ({ key }) => key,
      load: (readings) =>
        Promise.all(readings.map(async (each) => ({ value: await each.load(shop), tags: each.tags }))),
    }
  }

  row<Key, Value>(loader: Loader<Key, Value>, key: Key): MaybeAsync<Entry<Value | null>> {
    const source = this.sourceOf(loader)
    const localKey = source.localKey(key)
    const entry = this.rows.get(localKey) ?? this.loadOnce(this.rows, localKey, () => source.batch.load(key))
    return entry as MaybeAsync<Entry<Value | null>>
  }

  read<Value>(reading: Reading<Value>): MaybeAsync<Entry<Value>> {
    const fill = async (): Promise<Entry<unknown>> => (await this.fill(this.readings, [reading]))[0]!
    const entry = this.pages.get(reading.key) ?? this.loadOnce(this.pages, reading.key, fill)
    return entry as MaybeAsync<Entry<Value>>
  }

  /** Stores a row as the change at `position` left it. */
  put<Key, Value>(loader: Loader<Key, Value>, key: Key, value: Value | null, position: number): void {
    const entry = this.stamp({ value, tags: loader.tags(key, value) }, position)
    this.rows.set(this.sourceOf(loader).localKey(key), entry)
  }

  private sourceOf<Key, Value>(loader: Loader<Key, Value>): RowSource<Key> {
    const known = this.rowSources.get(loader)
    if (known) return known
    const number = this.rowSources.size
    if (number === MAX_LOADERS) throw new Error('A loader must be made once, not for each use.')
    const source: RowSource<Key> = {
      layer: this.rows,
      // A map finds a number several times faster than a string that has just been put together.
      localKey: (key) =>
        Number.isInteger(key) ? (key as number) * MAX_LOADERS + number : source.sharedKey(key),
      sharedKey: (key) => `${loader.name}:${key as string}`,
      load: async (keys) => {
        const values = new Map(await loader.load(this.shop, keys))
        return keys.map((key) => {
          const value = values.get(key) ?? null
          return { value, tags: loader.tags(key, value) }
        })
      },
      // One DataLoader serves all requests, so the misses of one turn of the event loop are one statement.
      batch: new DataLoader((keys) => this.fill(source, keys), {
        cache: false,
        maxBatchSize: 900,
        batchScheduleFn: setImmediate,
      }),
    }
    this.rowSources.set(loader, source)
    return source
  }

  /** Simultaneous misses of one key share one load. */
  private loadOnce(
    layer: Layer<unknown>,
    key: LayerKey,
    load: () => Promise<Entry<unknown>>,
  ): Promise<Entry<unknown>> {
    const start = (): Promise<Entry<unknown>> => {
      const flight = load()
      this.flights.set(key, flight)
      return flight
    }
    // A load under way may have begun before a write that this reader has to see. The next one cannot have.
    const ifGood = (entry: Entry<unknown>): MaybeAsync<Entry<unknown>> =>
      layer.isGood(entry) ? entry : (this.flights.get(key) ?? start())
    return this.flights.get(key)?.then(ifGood) ?? start()
  }

  /** Takes from Redis what is good there, and loads the rest. */
  private async fill<Key>(source: Source<Key>, keys: readonly Key[]): Promise<Entry<unknown>[]> {
    const { changes } = this.shop
    const { layer } = source
    try {
      const entries = this.shared ? await this.shared.getMany(keys.map((key) => source.sharedKey(key))) : []
      const missing = [...keys.keys()].filter((index) => {
        const entry = entries[index]
        // An entry from beyond the log's end is of a database that has since been restored.
        return !entry || entry.position > changes.latest || !layer.isGood(entry)
      })
      if (missing.length > 0) {
        const { position } = changes
        const found = await source.load(missing.map((index) => keys[index]!))
        missing.forEach((index, nth) => (entries[index] = this.stamp(found[nth]!, position)))
        this.shared?.setMany(missing.map((index) => [source.sharedKey(keys[index]!), entries[index]!]))
      }
      keys.forEach((key, index) => layer.offer(source.localKey(key), entries[index]!))
      return entries as Entry<unknown>[]
    } finally {
      for (const key of keys) this.flights.delete(source.localKey(key))
    }
  }

  private stamp({ value, tags }: Found, position: number): Entry<unknown> {
    return { value, tags, position, expiresAt: this.shop.now() + TTL_MS }
  }
}
