import { hash } from 'node:crypto'

export function digest(content: string | Uint8Array): string {
  return hash('sha256', content).slice(0, 32)
}

/** The same for an address or guid under http and under https. */
export function addressKey(address: string): string {
  return digest(address.replace(/^https?:/i, ''))
}
