// The process that gets killed. It knows nothing of its earlier lives. Whenever its run waits for a
// person it says so, and makes the call that it is given in answer.
import { writeSync } from 'node:fs'
import { flushCompileCache } from 'node:module'
import { createInterface } from 'node:readline'
import { openApp } from '../../src/main/app/open-app.ts'
import type { AppCall, CallInput } from '../../src/shared/contract.ts'
import type { RunView } from '../../src/shared/views/run.ts'

export type Message =
  /** The run as the last kill left it. */
  { type: 'opened'; run: RunView | null } | { type: 'progress' } | { type: 'settled'; run: RunView }

export type Answer = { [Name in AppCall]: [Name, CallInput<Name>] }[AppCall]

const send = (message: Message) => writeSync(1, `${JSON.stringify(message)}\n`)

const [home = '', start = ''] = process.argv.slice(2)
const app = await openApp({ home, env: process.env, surface: 'console' })
// Node would write the cache as it exits, which this process seldom gets to do.
flushCompileCache()

const [found] = (await app.call('overview', {})).runs
send({ type: 'opened', run: found ? await app.call('run.get', { runId: found.id }) : null })
app.subscribe(() => send({ type: 'progress' }))

const runId = found?.id ?? (await app.call('run.start', JSON.parse(start))).runId
send({ type: 'settled', run: await app.follow(runId) })
for await (const line of createInterface(process.stdin)) {
  const [name, input]: Answer = JSON.parse(line)
  await app.call(name, input)
  send({ type: 'settled', run: await app.follow(runId) })
}
await app.close()
