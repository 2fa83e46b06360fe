import { createDecoder, createVerifier } from 'fast-jwt'
import type { JWTPayload } from 'jose'
import { LRUCache } from 'lru-cache'
import type { MaybeAsync } from '../maybe-async.ts'
import type { Settings } from '../settings.ts'
import { KeysUnavailable, providerVerifier } from './provider-verifier.ts'
import { signingSecret } from './secret.ts'
import { memberIdRule, STAFF_ROLE, type Viewer } from './viewer.ts'

/** A verified token is verified again after this long, in case its key was withdrawn. */
const REMEMBER_MS = 5 * 60_000

const decode = createDecoder({ complete: true }) as (token: string) => { header: { alg?: string } }

export class BadToken extends Error {}

/** Turns an `Authorization` header into a viewer, verifying each token once. */
export class Authenticator {
  /** Several times faster than WebCrypto, which counts in a rush, where every token is new. */
  private readonly verifyOwn: (token: string) => JWTPayload
  private readonly verifyProviders: ((token: string) => Promise<JWTPayload>) | undefined
  private readonly verified = new LRUCache<string, { viewer: Viewer; until: number }>({
    maxSize: 8 * 2 ** 20,
    sizeCalculation: (_, header) => 200 + header.length,
  })

  constructor(private readonly settings: Settings) {
    this.verifyOwn = createVerifier({ key: signingSecret(settings), algorithms: ['HS256'] })
    this.verifyProviders = providerVerifier(settings)
  }

  viewerOf(header: string | undefined): MaybeAsync<Viewer | null> {
    if (!header) return null
    const known = this.verified.get(header)
    return known && Date.now() < known.until ? known.viewer : this.verify(header)
  }

  private async verify(header: string): Promise<Viewer> {
    const token = /^Bearer +(\S+)$/i.exec(header)?.[1]
    if (!token) throw new BadToken('The Authorization header must be "Bearer" and a token.')
    const claims = await this.claimsOf(token).catch((error: unknown) => {
      if (error instanceof KeysUnavailable) throw error
      throw new BadToken(`The token is not valid: ${(error as Error).message}`)
    })
    const subject = memberIdRule.safeParse(claims.sub)
    if (!subject.success) throw new BadToken('The token needs a "sub" of 1 to 255 characters.')
    const role = claimAt(claims, this.settings.JWT_ROLE_CLAIM)
    const viewer = { memberId: subject.data, isStaff: [role].flat().includes(STAFF_ROLE) }
    this.verified.set(header, {
      viewer,
      until: Math.min(Date.now() + REMEMBER_MS, (claims.exp ?? Infinity) * 1000),
    })
    return viewer
  }

  private async claimsOf(token: string): Promise<JWTPayload> {
    return this.verifyProviders && decode(token).header.alg !== 'HS256'
      ? this.verifyProviders(token)
      : this.verifyOwn(token)
  }
}

/** A claim's name may hold full stops itself, as in `https://shop.example/roles`, or be a path. */
function claimAt(claims: JWTPayload, name: string): unknown {
  return (
    claims[name] ??
    name.split('.').reduce<unknown>((value, step) => (value as JWTPayload | undefined)?.[step], claims)
  )
}
