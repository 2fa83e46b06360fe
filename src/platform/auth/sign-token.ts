import { check } from '../input.ts'
import type { Settings } from '../settings.ts'
import { signingSecret } from './secret.ts'
import { memberIdRule, STAFF_ROLE, type Viewer } from './viewer.ts'

/** `lifetime` is a span such as "30 days" or "1h". */
export async function signToken(
  settings: Settings,
  { memberId, isStaff }: Viewer,
  lifetime = '30 days',
): Promise<string> {
  const { SignJWT } = await import('jose')
  return new SignJWT(isStaff ? { [settings.JWT_ROLE_CLAIM]: STAFF_ROLE } : {})
    .setProtectedHeader({ alg: 'HS256' })
    .setSubject(check(memberIdRule, memberId))
    .setIssuedAt()
    .setExpirationTime(lifetime)
    .sign(signingSecret(settings))
}
