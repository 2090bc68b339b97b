import { createClient, overHttp } from '../client.js'
import { readConfig } from '../config.js'
import { runCommand } from './commands.js'

const client = createClient(overHttp(`http://127.0.0.1:${readConfig(process.env).port}`))
const { ok, text } = await runCommand(client, process.argv.slice(2))
console[ok ? 'log' : 'error'](text)
process.exitCode = ok ? 0 : 1
