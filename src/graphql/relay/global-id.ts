import { Refusal } from '../../platform/refusal.ts'

const MAX_ROW_ID = 2 ** 31 - 1

export function globalId(type: string, key: number | string): string {
  return Buffer.from(`${type}:${key}`).toString('base64url')
}

/** Both parts are empty for anything that `globalId` would not have written. */
export function splitGlobalId(id: string): { type: string; key: string } {
  const [, type = '', key = ''] = /^(\w+):(.+)$/s.exec(Buffer.from(id, 'base64url').toString()) ?? []
  return globalId(type, key) === id ? { type, key } : { type: '', key: '' }
}

/** The row behind the id of a `type`. Any other id is refused as the input's `field`. */
export function localId(type: string, id: string, ...field: PropertyKey[]): number
export function localId<Absent extends null | undefined>(
  type: string,
  id: string | Absent,
  ...field: PropertyKey[]
): number | Absent
export function localId(
  type: string,
  id: string | null | undefined,
  ...field: PropertyKey[]
): number | null | undefined {
  if (typeof id !== 'string') return id
  const parts = splitGlobalId(id)
  if (parts.type === type && /^[1-9]\d*$/.test(parts.key) && Number(parts.key) <= MAX_ROW_ID)
    return Number(parts.key)
  throw new Refusal('INVALID_INPUT', `${field.join('.') || 'id'} is not the id of any ${type}.`, field)
}
