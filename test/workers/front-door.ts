import { execFileSync } from 'node:child_process'
import { once } from 'node:events'
import { readFileSync } from 'node:fs'
import { connect, createSecureServer, type IncomingHttpHeaders } from 'node:http2'
import type { AddressInfo } from 'node:net'
import { join } from 'node:path'
import { onTestFinished } from 'vitest'
import { temporaryFolder } from '../support/repository.ts'

function certify(folder: string, name: string, ...more: string[]) {
  const [key, cert] = [join(folder, `${name}.key`), join(folder, `${name}.pem`)]
  const fresh = ['-newkey', 'ec', '-pkeyopt', 'ec_paramgen_curve:P-256', '-nodes', '-days', '2']
  const files = ['-subj', `/CN=${name}`, '-keyout', key, '-out', cert]
  execFileSync('openssl', ['req', '-x509', ...fresh, ...files, ...more], { stdio: 'pipe' })
  return { key, cert }
}

/** The development server has no TLS or keys. This stands before it on loopback, and demands both. */
export async function frontDoor(address: string, apiKey: string) {
  const folder = temporaryFolder()
  const ca = certify(folder, 'authority')
  const leaf = [
    '-addext',
    'basicConstraints=CA:FALSE',
    '-addext',
    'subjectAltName=DNS:temporal.test',
  ]
  const own = certify(folder, 'door', '-CA', ca.cert, '-CAkey', ca.key, ...leaf)
  const behind = connect(`http://${address}`).on('error', () => {})
  const door = createSecureServer({
    key: readFileSync(own.key),
    cert: readFileSync(own.cert),
    ca: readFileSync(ca.cert),
    requestCert: true,
  })
  door.on('stream', (stream, headers) => {
    stream.on('error', () => {})
    if (headers.authorization !== `Bearer ${apiKey}`) {
      const refusal = { 'grpc-status': '16', 'grpc-message': 'wrong key' }
      return stream.respond({ 'content-type': 'application/grpc', ...refusal }, { endStream: true })
    }
    const call = behind.request({ ...headers, ':scheme': 'http' }).on('error', () => stream.close())
    let trailers: IncomingHttpHeaders = {}
    call.on('trailers', (sent) => (trailers = sent))
    call.on('response', (answer) => {
      if (stream.destroyed) return
      if (answer['grpc-status']) return stream.respond(answer, { endStream: true })
      stream.respond(answer, { waitForTrailers: true })
      call.pipe(stream.on('wantTrailers', () => stream.sendTrailers(trailers)))
    })
    stream.on('close', () => call.close(8)).pipe(call)
  })
  await once(door.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => {
    door.close()
    behind.destroy()
  })
  return { address: `127.0.0.1:${(door.address() as AddressInfo).port}`, ca: ca.cert, client: own }
}
