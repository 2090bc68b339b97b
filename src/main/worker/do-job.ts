import { randomUUID } from 'node:crypto'
import { rm } from 'node:fs/promises'
import type { Context } from '@temporalio/activity'
import { messageOf } from '../../shared/message-of.ts'
import { describeFailure } from '../checks/execute.ts'
import { gainsLfsFiles } from '../git/lfs.ts'
import { packTree } from '../git/pack-tree.ts'
import { withoutPasswords } from '../git/remote-branch.ts'
import {
  type Job,
  jobSchema,
  MAX_CARGO_BYTES,
  type Outcome,
  type Progress,
  type Verdict,
} from '../remote/job.ts'
import { jobFolder } from '../store/places.ts'
import type { RunRow } from '../store/rows/run.ts'
import type { CheckRow } from '../store/rows/work.ts'
import type { Tools } from '../store/tools.ts'
import type { Clone } from './clone.ts'
import type { Guests } from './guests.ts'
import { withOutput } from './progress.ts'

export const BEAT_MS = 1000
const BEAT_BYTES = 32 * 1024
const OUTCOME_BYTES = 512 * 1024

export interface Workshop extends Tools<'store' | 'home' | 'env' | 'checks'> {
  name: string
  guests: Guests
  say: (text: string) => void
}

/** The activity. It throws only if it was told to stop, so that Temporal gives the job to another worker. */
export async function doJob(
  workshop: Workshop,
  clone: Clone,
  input: unknown,
  context: Context,
): Promise<Outcome> {
  const { store, guests, say } = workshop
  const { cancellationSignal: signal, info } = context
  const tag = randomUUID()
  const rows = (): CheckRow[] => store.checks.all().filter(({ tasks }) => tasks.includes(tag))
  const progress = (maxBytes: number): Progress => ({
    worker: workshop.name,
    attempt: info.attempt,
    checks: withOutput(workshop, rows(), maxBytes),
  })
  const beat = setInterval(() => context.heartbeat(progress(BEAT_BYTES)), BEAT_MS)
  // Commands look at whether they are halted when a row changes.
  signal.addEventListener('abort', () => store.changes.emit('change'))

  let about = clone.name
  async function judge(): Promise<Verdict | null> {
    const job = jobSchema.parse(input)
    about = `${job.commit.slice(0, 8)} of ${clone.name}`
    say(`${about}: checking`)
    const repo = await clone.fetch(job, signal)
    return guests.host(repo, job, (run) => check(workshop, run, job, { tag, signal }))
  }

  try {
    const verdict = await judge().catch((error: unknown): Verdict | null =>
      signal.aborted ? null : { kind: 'unable', reason: withoutPasswords(messageOf(error)) },
    )
    say(`${about}: ${inBrief(verdict)}`)
    if (!verdict) throw new Error(`The worker ${workshop.name} stopped.`)
    return { ...progress(OUTCOME_BYTES), verdict }
  } finally {
    clearInterval(beat)
    for (const row of rows()) {
      store.checks.remove(row.id)
      await rm(jobFolder(workshop, row), { recursive: true, force: true, maxRetries: 3 })
    }
  }
}

async function check(
  { checks }: Workshop,
  run: RunRow,
  { commit, commands, stage, exhaustive, once }: Job,
  { tag, signal }: { tag: string; signal: AbortSignal },
): Promise<Verdict | null> {
  const result = await checks.run(
    { key: tag, commit, commands, exhaustive, once },
    // Nobody would come back for a command that was let go of, so it is always ended.
    {
      run,
      stage,
      tasks: [tag],
      signal: new AbortController().signal,
      halted: () => signal.aborted,
    },
  )
  if (result.kind !== 'passed') return result.kind === 'failed' ? result : null
  const tree = result.rewritten
  if (tree === null) return { kind: 'passed', rewritten: null }
  const pack = (await gainsLfsFiles(run.repo, { from: commit, to: tree }))
    ? null
    : await packTree(run.repo, { tree, commit, maxBytes: MAX_CARGO_BYTES })
  return { kind: 'passed', rewritten: { tree, pack: pack?.toString('base64') ?? null } }
}

function inBrief(verdict: Verdict | null): string {
  if (!verdict) return 'stopped'
  if (verdict.kind === 'unable') return verdict.reason
  return verdict.kind === 'failed' ? describeFailure(verdict.failure) : 'passed'
}
