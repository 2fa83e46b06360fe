import { randomBytes } from 'node:crypto'
import { existsSync, linkSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Settings } from '../settings.ts'

/** `JWT_SECRET`, or a random secret that is made once and kept in the data folder. */
export function signingSecret({ JWT_SECRET, DATA_DIR }: Settings): Buffer {
  if (JWT_SECRET) return Buffer.from(JWT_SECRET)
  const file = join(DATA_DIR, 'jwt-secret')
  if (!existsSync(file)) createSecret(DATA_DIR, file)
  return Buffer.from(readFileSync(file, 'utf8').trim())
}

function createSecret(folder: string, file: string): void {
  mkdirSync(folder, { recursive: true, mode: 0o700 })
  const draft = `${file}.${process.pid}`
  writeFileSync(draft, randomBytes(32).toString('base64url'), { mode: 0o600 })
  try {
    // A link appears whole or not at all, so processes that start together agree on one secret.
    linkSync(draft, file)
  } catch (error) {
    if (!existsSync(file)) throw error
  } finally {
    rmSync(draft)
  }
}
