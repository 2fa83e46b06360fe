import { Semaphore } from 'async-mutex'

/** Caps how much work runs at once, for one host and for all together. */
export class HostSlots {
  private readonly all: Semaphore
  private readonly hosts = new Map<string, Semaphore>()

  constructor(
    private readonly perHost: number,
    overall: number,
  ) {
    this.all = new Semaphore(overall)
  }

  async run<Result>(host: string, work: () => Promise<Result>, priority = 0): Promise<Result> {
    const ofHost = this.hosts.get(host) ?? new Semaphore(this.perHost)
    this.hosts.set(host, ofHost)
    try {
      // The host's slot first: the queue before a slow host must not use up the slots of the others.
      return await ofHost.runExclusive(() => this.all.runExclusive(work, 1, priority), 1, priority)
    } finally {
      if (ofHost.getValue() === this.perHost && this.hosts.get(host) === ofHost) this.hosts.delete(host)
    }
  }
}
