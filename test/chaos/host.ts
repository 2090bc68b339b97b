// The process that gets killed: the app, and a conductor who starts one run and approves its plan.
// It knows nothing of its earlier lives.
import { writeSync } from 'node:fs'
import type { RunView } from '../../src/shared/views/run.ts'
import { importBuilt } from './built.ts'

export type Message =
  /** The run as the last kill left it. */
  { type: 'opened'; run: RunView | null } | { type: 'progress' } | { type: 'ended'; run: RunView }

const send = (message: Message) => writeSync(1, `${JSON.stringify(message)}\n`)

const { openApp } =
  await importBuilt<typeof import('../../src/main/app/open-app.ts')>('app/open-app.js')
const [home = '', start = ''] = process.argv.slice(2)
const app = await openApp({ home, env: process.env, surface: 'console' })

const [found] = (await app.call('overview', {})).runs
send({ type: 'opened', run: found ? await app.call('run.get', { runId: found.id }) : null })
app.subscribe(() => send({ type: 'progress' }))

const runId = found?.id ?? (await app.call('run.start', JSON.parse(start))).runId
let run = await app.follow(runId)
if (run.reviewId) {
  await app.call('run.review', { runId, reviewId: run.reviewId, answer: { action: 'approve' } })
  run = await app.follow(runId)
}
await app.close()
send({ type: 'ended', run })
