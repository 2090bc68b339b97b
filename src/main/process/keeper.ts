// The parent of one job, run as a script of its own so that it outlives the app. It and all that
// it imports use only Node's built-ins, to start quickly.
import { randomUUID } from 'node:crypto'
import { text } from 'node:stream/consumers'
import { ownIdentity } from './identity.ts'
import { createOnce, jobFile, recordExit, replaceFile } from './job-files.ts'
import type { Claim, Job } from './job.ts'
import { keep } from './keep.ts'
import { killTree } from './kill-tree.ts'
import { lowerPriority } from './priority.ts'

const STARTED_MS = 1000

/**
 * A keeper gains nothing from V8's best compiler, and those of one wave would all call on it at
 * once. It is not turned off at the start, where a changed flag would cost Node its code cache.
 */
async function stopOptimising(): Promise<void> {
  const { setFlagsFromString } = await import('node:v8')
  setFlagsFromString('--no-turbofan')
}

const keeper = ownIdentity()
// `startJob` writes this from a Job. If it was killed halfway, or this keeper was a spare that was
// not needed, parsing fails and nothing is claimed.
const job = JSON.parse(await text(process.stdin)) as Job
const claim: Claim = {
  keeper,
  marker: `DOWNBEAT_JOB_${randomUUID().replaceAll('-', '').toUpperCase()}`,
  startedAt: Date.now(),
}
const won = createOnce(jobFile(job.dir, 'claim'), JSON.stringify(claim))
// The starter may be dead by now, and that must not end the job.
process.stdout.on('error', () => {}).write('claimed\n')

if (won) {
  // An agent must not work on unwatched because its keeper met a full disk.
  process.once('uncaughtException', () => void killTree(claim, null).finally(() => process.exit(1)))
  replaceFile(jobFile(job.dir, 'job'), JSON.stringify({ ...job, env: undefined }, null, 2))
  lowerPriority()
  setTimeout(() => void stopOptimising(), STARTED_MS).unref()
  const ending = await keep(job, claim)
  recordExit(job.dir, { ...ending, startedAt: claim.startedAt, endedAt: Date.now() })
}
process.exit(0)
