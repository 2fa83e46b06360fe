import type { JWTPayload, JWTVerifyGetKey } from 'jose'
import type { Settings } from '../settings.ts'

/** The identity provider's keys could not be fetched, so the token is neither good nor bad. */
export class KeysUnavailable extends Error {}

/** Checks tokens against the public keys at `JWKS_URL`, where there is one. */
export function providerVerifier(settings: Settings): ((token: string) => Promise<JWTPayload>) | undefined {
  const { JWKS_URL: url, JWT_ISSUER: issuer, JWT_AUDIENCE: audience } = settings
  if (!url) return undefined
  const keys = remoteKeys(url)
  return async (token) => {
    const { jwtVerify } = await import('jose')
    return (await jwtVerify(token, await keys, { issuer, audience })).payload
  }
}

async function remoteKeys(url: string): Promise<JWTVerifyGetKey> {
  const { createRemoteJWKSet, errors } = await import('jose')
  const keys = createRemoteJWKSet(new URL(url))
  const tokenIsAtFault = [errors.JWKSNoMatchingKey, errors.JWKSMultipleMatchingKeys, errors.JOSENotSupported]
  return (header, token) =>
    keys(header, token).catch((cause: unknown) => {
      if (tokenIsAtFault.some((kind) => cause instanceof kind)) throw cause
      throw new KeysUnavailable("The identity provider's keys cannot be fetched.", { cause })
    })
}
