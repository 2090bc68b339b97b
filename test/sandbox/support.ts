import { execFileSync } from 'node:child_process'
import { once } from 'node:events'
import { readFileSync } from 'node:fs'
import { createServer, type RequestListener } from 'node:http'
import type { AddressInfo } from 'node:net'
import { join } from 'node:path'
import { onTestFinished } from 'vitest'
import { sandboxProblem } from '../../src/main/process/sandbox/availability.ts'
import { temporaryFolder, writeFiles } from '../support/repository.ts'

/** Other systems have one loopback address, which their sandbox leaves open, so no host could be blocked. */
export const noSandbox =
  process.platform === 'linux' ? await sandboxProblem(process.env) : 'They need Linux.'
if (noSandbox) console.warn(`SKIPPED: the tests of the sandbox. ${noSandbox}`)

/** Inside the sandbox 127.0.0.1 is its own, so a server outside it takes another loopback address. */
export async function serve(
  address: '127.0.0.2' | '127.0.0.3',
  answer: RequestListener = (_, response) => response.end('served'),
) {
  const requests: string[] = []
  const server = createServer((request, response) => {
    requests.push(request.url ?? '')
    answer(request, response)
  })
  await once(server.listen(0, address), 'listening')
  onTestFinished(() => server.close().closeAllConnections())
  const { port } = server.address() as AddressInfo
  return { url: `http://${address}:${port}`, host: `${address}:${port}`, port, requests }
}

/** A registry with one package, `shout`, which has a program of that name. */
export function serveRegistry() {
  const folder = temporaryFolder()
  const manifest = { name: 'shout', version: '1.0.0', bin: { shout: 'shout.js' } }
  writeFiles(folder, {
    'package/package.json': JSON.stringify(manifest),
    'package/shout.js': '#!/usr/bin/env node\nconsole.log(process.argv[2].toUpperCase())\n',
  })
  execFileSync('tar', ['czf', 'shout.tgz', 'package'], { cwd: folder })
  return serve('127.0.0.2', ({ url, headers }, response) => {
    if (url === '/shout.tgz') return response.end(readFileSync(join(folder, 'shout.tgz')))
    if (url !== '/shout') return response.writeHead(404).end('{}')
    const versions = {
      '1.0.0': { ...manifest, dist: { tarball: `http://${headers.host}/shout.tgz` } },
    }
    response.setHeader('content-type', 'application/json')
    return response.end(
      JSON.stringify({ name: 'shout', 'dist-tags': { latest: '1.0.0' }, versions }),
    )
  })
}
