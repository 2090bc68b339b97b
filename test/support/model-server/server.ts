import { once } from 'node:events'
import {
  createServer,
  type IncomingHttpHeaders,
  type IncomingMessage,
  type ServerResponse,
} from 'node:http'
import type { AddressInfo } from 'node:net'
import { buffer } from 'node:stream/consumers'
import { gunzipSync, zstdDecompressSync } from 'node:zlib'
import { lastLimit, readWindows } from '../../../src/main/scripted/account.ts'
import type { Provider } from '../../../src/main/scripted/scenario.ts'
import { openStage } from '../../../src/main/scripted/stage.ts'
import { anthropic } from './anthropic.ts'
import { scriptedModel } from './model.ts'
import { openai, usageReport } from './openai.ts'

export interface ModelRequest {
  provider: Provider
  headers: IncomingHttpHeaders
  /** JSON, as text. */
  body: string
}

/** Plays the scenario in `file` to the real CLIs, on loopback. */
export async function startModelServer(file: string) {
  const requests: ModelRequest[] = []
  const models = { claude: scriptedModel(anthropic, file), codex: scriptedModel(openai, file) }

  async function handle(request: IncomingMessage, response: ServerResponse) {
    const body = await bodyOf(request)
    const json = (status: number, value: object) =>
      void response
        .writeHead(status, { 'content-type': 'application/json' })
        .end(JSON.stringify(value))
    const ask = (provider: Provider) => {
      requests.push({ provider, headers: request.headers, body })
      return models[provider](body, request.headers, response)
    }

    switch (`${request.method} ${request.url?.split('?')[0]}`) {
      case 'POST /v1/messages':
        return ask('claude')
      case 'POST /v1/responses':
        return ask('codex')
      case 'GET /backend-api/wham/usage': {
        const stage = openStage(file)
        return json(200, usageReport(readWindows(stage, 'codex', lastLimit(stage, 'codex'))))
      }
      case 'POST /oauth/token':
        return json(401, { error: { code: 'refresh_token_expired' } })
      default:
        return json(404, { error: { message: 'The scripted model server has no such route.' } })
    }
  }

  const server = createServer((request, response) => {
    handle(request, response).catch((error: unknown) => {
      if (!request.socket.destroyed) console.error('The scripted model server failed:', error)
      response.destroy()
    })
  })
  // Codex tries a WebSocket first, and on this answer goes straight to plain HTTP.
  server.on('upgrade', (_request, socket) => {
    socket.on('error', () => socket.destroy())
    socket.end('HTTP/1.1 426 Upgrade Required\r\ncontent-length: 0\r\n\r\n')
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')

  return {
    // A server that listens on a port has an address of this shape.
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    requests,
    async close() {
      server.close()
      server.closeAllConnections()
      await once(server, 'close')
    },
  }
}

async function bodyOf(request: IncomingMessage) {
  const raw = await buffer(request)
  const encoding = request.headers['content-encoding']
  if (encoding === 'zstd') return zstdDecompressSync(raw).toString()
  return (encoding === 'gzip' ? gunzipSync(raw) : raw).toString()
}
