import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { mysqlOptions } from '../../src/platform/database/mysql-connection.ts'

const optionsOf = (query) => mysqlOptions(`mysql://ann:hunter2@db.example/shop?${query}`)

describe('a database address', () => {
  it.each([
    'ssl-mode=REQUIRED',
    'ssl_mode=required',
    'sslMode=VERIFY_IDENTITY',
    'sslmode=require',
    'sslmode=verify-full',
    'sslaccept=strict',
    'ssl={"rejectUnauthorized":true}',
    'ssl=%7B%22rejectUnauthorized%22%3Atrue%7D',
    'ssl=true',
    'tls=true',
    'useSSL=true&requireSSL=true',
    'ssl_verify_cert=true&ssl_verify_identity=true&charset=utf8mb4',
  ])('with %s checks the certificate and its name', (query) => {
    expect(optionsOf(query).ssl).toEqual({
      host: 'db.example',
      servername: 'db.example',
      rejectUnauthorized: true,
    })
  })

  it.each([
    ['sslmod=REQUIRED', 'the parameter sslmod is not understood'],
    ['ssl-mode=PREFERRED', 'ssl-mode must be one of REQUIRED'],
    ['ssl', 'ssl must be one of'],
    ['ssl=true&ssl=false', 'a parameter is given twice'],
    ['ssl=true&sslmode=disable', 'asks both for TLS and for none'],
    ['ssl-ca=missing.pem', 'cannot read the file that ssl-ca names (ENOENT)'],
    ['ssl-ca=package.json', 'cannot read the file that ssl-ca names (not in PEM format)'],
    ['charset=latin1', 'charset must be one of utf8mb4'],
    ['connection_limit=many', 'connection_limit must be a whole number'],
  ])('with %s is refused', (query, message) => {
    expect(() => optionsOf(query)).toThrow(`DATABASE_URL: ${message}`)
  })

  it.each(['12/hunter2', '12?hunter2', '12#hunter2', 'a@hunter2/b', '12?a=hunter2', 'hunter2%'])(
    'says how to write the password %s, without showing it',
    (password) => {
      expect(() => mysqlOptions(`mysql://ann:${password}@db.example/shop`)).toThrow(
        /^DATABASE_URL: write (?!.*hunter2)/,
      )
    },
  )

  it('carries any percent-encoded password', () => {
    const carries = (password) =>
      mysqlOptions(`mysql://ann:${encodeURIComponent(password)}@[::1]/shop`).password === password
    fc.assert(fc.property(fc.string({ unit: 'grapheme' }), carries), { seed: 1 })
  })
})
