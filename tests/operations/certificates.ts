import { execFileSync } from 'node:child_process'

/** Writes NAME.pem and NAME.key for two authorities, and for a server and a client that `ca` has signed. */
export function makeCertificates(folder) {
  const make = (name, ...options) =>
    execFileSync(
      'openssl',
      [
        ...'req -x509 -nodes -days 2 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1'.split(' '),
        ...['-subj', `/CN=${name}`, '-keyout', `${name}.key`, '-out', `${name}.pem`, ...options],
      ],
      { cwd: folder, stdio: 'pipe' },
    )
  const signed = ['-CA', 'ca.pem', '-CAkey', 'ca.key', '-addext', 'basicConstraints=CA:FALSE']
  make('ca')
  make('other-ca')
  make('server', ...signed, '-addext', 'subjectAltName=IP:127.0.0.1')
  make('client', ...signed)
}

/** It holds every character that has a meaning in an address. */
export const PASSWORD = 'p@ss:w/rd?#%&+ 9'
export const ENCODED_PASSWORD = encodeURIComponent(PASSWORD)
