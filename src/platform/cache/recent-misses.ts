import { crc32 } from 'node:zlib'

/**
 * Tells what is asked for again from what is asked for once. Keeping the latter would cost more than
 * making it, and push out what is of use. It remembers some 65,000 keys, and a mistake costs only time.
 */
export class RecentMisses {
  private readonly checksums = new Int32Array(2 ** 16)

  isRepeat(key: string | number): boolean {
    const checksum = typeof key === 'string' ? crc32(key) | 0 : Math.imul(key, 0x9e3779b1)
    const slot = checksum >>> 16
    const wasMissed = this.checksums[slot] === checksum
    this.checksums[slot] = checksum
    return wasMissed
  }
}
