import { readFileSync } from 'node:fs'
import { extname, join, sep } from 'node:path'
import { app, protocol, type ProtocolResponse } from 'electron'
import { paths } from './paths.ts'

// A scheme of our own, because a page on file:// may read any other file.
const SCHEME = 'downbeat'

const devServer = app.isPackaged ? undefined : process.env.ELECTRON_RENDERER_URL

export const consoleUrl = new URL(devServer ?? `${SCHEME}://console/index.html`)

const POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  // The graph and the diff view position and colour their elements inline.
  "style-src 'self' 'unsafe-inline'",
  "img-src 'self' data:",
  "font-src 'self' data:",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
].join('; ')

const CONTENT_TYPES = new Map([
  ['.html', 'text/html; charset=utf-8'],
  ['.js', 'text/javascript; charset=utf-8'],
  ['.css', 'text/css; charset=utf-8'],
  ['.svg', 'image/svg+xml'],
  ['.png', 'image/png'],
  ['.woff2', 'font/woff2'],
])

export function isConsoleUrl(url: string): boolean {
  const parsed = URL.parse(url)
  // Node gives every URL of a custom scheme the origin "null", so origins cannot be compared.
  return parsed?.protocol === consoleUrl.protocol && parsed.host === consoleUrl.host
}

/** Must be called before Electron is ready. */
export function declareScheme(): void {
  const privileges = { standard: true, secure: true, codeCache: true }
  protocol.registerSchemesAsPrivileged([{ scheme: SCHEME, privileges }])
}

export function serveConsolePage(): void {
  // Its successor, `protocol.handle`, loads all of Node's fetch and streams each file through the
  // event loop, just when that is busy with opening the store.
  protocol.registerBufferProtocol(SCHEME, ({ url }, respond) => respond(responseTo(url)))
}

function responseTo(url: string): ProtocolResponse {
  const file = join(paths.renderer, new URL(url).pathname)
  const data = isConsoleUrl(url) && file.startsWith(paths.renderer + sep) && readIfPresent(file)
  if (!data) return { statusCode: 404, data: Buffer.alloc(0) }
  return {
    data,
    headers: {
      'Content-Type': CONTENT_TYPES.get(extname(file)) ?? 'application/octet-stream',
      'Content-Security-Policy': POLICY,
      'X-Content-Type-Options': 'nosniff',
    },
  }
}

function readIfPresent(file: string): Buffer | null {
  try {
    return readFileSync(file)
  } catch {
    return null
  }
}
