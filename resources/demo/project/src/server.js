import { createServer } from 'node:http'
import { json } from 'node:stream/consumers'
import { createApp } from './app.js'
import { readConfig } from './config.js'

const config = readConfig(process.env)
const app = createApp({ config })

createServer(async (request, response) => {
  // A body that is missing or is not JSON is left for the route to refuse.
  const body = await json(request).catch(() => undefined)
  const answer = app({ method: request.method, path: request.url, body })
  response.writeHead(answer.status, { 'content-type': 'application/json' })
  response.end(JSON.stringify(answer.body))
}).listen(config.port, '127.0.0.1')
