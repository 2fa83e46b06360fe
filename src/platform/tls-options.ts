import { readFileSync } from 'node:fs'
import { isIP } from 'node:net'
import { createSecureContext, type ConnectionOptions } from 'node:tls'
import type { ServiceUrl } from './service-url.ts'

/** No TLS, or TLS that checks nothing, the certificate's issuer, or its issuer and host name. */
type Level = 'off' | 'unchecked' | 'issuer' | 'full'

const SWITCH: Record<string, Level> = {
  true: 'full',
  1: 'full',
  '{"rejectUnauthorized":true}': 'full',
  '{"minVersion":"TLSv1.2","rejectUnauthorized":true}': 'full',
  '{"rejectUnauthorized":false}': 'unchecked',
  'skip-verify': 'unchecked',
  false: 'off',
  0: 'off',
}

/** Other clients check nothing under `REQUIRED`. `PREFERRED` is missing: it falls back to plain text. */
const MODE: Record<string, Level> = {
  REQUIRED: 'full',
  require: 'full',
  VERIFY_IDENTITY: 'full',
  'verify-full': 'full',
  VERIFY_CA: 'issuer',
  'no-verify': 'unchecked',
  DISABLED: 'off',
  disable: 'off',
}

const CHECK: Record<string, Level> = {
  strict: 'full',
  required: 'full',
  CERT_REQUIRED: 'full',
  true: 'full',
  accept_invalid_certs: 'unchecked',
  none: 'unchecked',
  CERT_NONE: 'unchecked',
}

/** The TLS that an address asks for, in any of the spellings that providers and other clients use. */
export function tlsOptions(url: ServiceUrl): ConnectionOptions | undefined {
  const levels = [
    ...url.choose(['ssl', 'tls', 'usessl', 'requiressl'], SWITCH),
    ...url.choose(['sslmode'], MODE),
    ...url.choose(['sslaccept', 'sslcertreqs', 'sslverifycert', 'sslverifyidentity'], CHECK),
  ]
  const files = certificateFiles(url)
  if (url.scheme === 'rediss' || files.ca || files.key) levels.push('full')
  if (levels.every((level) => level === 'off')) return undefined
  if (levels.includes('off')) throw url.problem('asks both for TLS and for none')
  return {
    ...files,
    // On a socket that is already open, Node.js would check the certificate against `localhost`.
    host: url.host,
    ...(!isIP(url.host) && { servername: url.host }),
    rejectUnauthorized: !levels.includes('unchecked'),
    ...(levels.includes('issuer') && { checkServerIdentity: () => undefined }),
  }
}

function certificateFiles(url: ServiceUrl): Partial<Record<'ca' | 'cert' | 'key', string>> {
  function read(...names: string[]): string | undefined {
    const texts = url.take(...names).map(({ name, value }) => {
      try {
        const text = readFileSync(value, 'utf8')
        if (!text.includes('-----BEGIN')) throw new Error('not in PEM format')
        return text
      } catch (error) {
        const { code, message } = error as NodeJS.ErrnoException
        throw url.problem(`cannot read the file that ${name} names (${code ?? message})`)
      }
    })
    return texts.join('\n') || undefined
  }

  const authority = ['sslca', 'sslrootcert', 'sslcacerts']
  const key = read('sslkey', 'sslkeyfile')
  // With no key beside it, `sslcert` is Prisma's name for the authority.
  if (!key) return { ca: read(...authority, 'sslcert') }
  const files = { ca: read(...authority), cert: read('sslcert', 'sslcertfile'), key }
  if (!files.cert) throw url.problem('has a client key but no ssl-cert')
  try {
    createSecureContext(files)
  } catch (error) {
    throw url.problem(`cannot use the client certificate with its key (${(error as Error).message})`)
  }
  return files
}
