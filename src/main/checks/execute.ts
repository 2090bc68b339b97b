import { randomUUID } from 'node:crypto'
import { join } from 'node:path'
import { stopWhen } from '../capacity/halts.ts'
import { readCommandOutput, runShellCommand } from '../process/shell-command.ts'
import type { Asker } from '../store/check-runner.ts'
import { jobFolder } from '../store/places.ts'
import type { CommandFailure } from '../store/rows/run.ts'
import type { CheckRow } from '../store/rows/work.ts'
import type { Store } from '../store/store.ts'
import type { Tools } from '../store/tools.ts'
import { worktreeVariables } from '../workspace/environment.ts'
import { sandboxOf } from '../workspace/sandbox.ts'
import type { Worktree } from '../workspace/worktree.ts'
import { noteBlocked } from './sandbox/blocked.ts'

/** Where commands run, and on whose behalf. */
export interface Bench extends Asker {
  worktree: Worktree
}

export type Judgement =
  { kind: 'passed' } | { kind: 'failed'; failure: CommandFailure } | { kind: 'halted' }

/** A command that dies with its keeper says nothing of the code, unless it does so every time. */
const MAX_DEATHS = 2

/** With the `id` of a command that has begun, it waits for that one. */
export async function execute(
  tools: Tools<'store' | 'home' | 'env'>,
  bench: Bench,
  command: string,
  { folder = '.', id: firstId = randomUUID() }: { folder?: string; id?: string } = {},
): Promise<Judgement> {
  let deaths = 0
  // One that has begun is seen to its end, which a halt brings about.
  for (let id = firstId; !bench.halted() || tools.store.checks.get(id); id = randomUUID()) {
    const { result } = await executeOnce(
      tools,
      bench,
      { id, command, folder },
      () => ++deaths > MAX_DEATHS,
    )
    if (result === 'passed') return { kind: 'passed' }
    if (result === 'stopped') continue
    const setup = bench.stage === 'setup'
    const failure = { checkId: id, command, setup, timedOut: result === 'timed-out' }
    const blocked = await noteBlocked(tools, bench.run, () => outputOf(tools, id))
    return { kind: 'failed', failure: { ...failure, ...(blocked.length > 0 && { blocked }) } }
  }
  return { kind: 'halted' }
}

/** What fails is tried once more, and a pass then is recorded as flaky. */
export async function tryTwice<Result extends Judgement>(
  store: Store,
  attempt: () => Promise<Result>,
  made?: Result,
): Promise<Result> {
  const first = made ?? (await attempt())
  if (first.kind !== 'failed') return first
  const second = await attempt()
  if (second.kind === 'passed') store.checks.patch(first.failure.checkId, { result: 'flaky' })
  return second
}

async function executeOnce(
  tools: Tools<'store' | 'home' | 'env'>,
  bench: Bench,
  { id, command, folder }: { id: string; command: string; folder: string },
  deathIsFailure: () => boolean,
): Promise<CheckRow> {
  const { run, worktree, stage, tasks, signal, halted } = bench
  const { store } = tools
  const begun = store.checks.get(id)
  if (begun?.endedAt) return begun
  const env = {
    ...(await tools.env),
    ...(await worktreeVariables(store, run, worktree, 'command')),
  }
  const sandbox = await sandboxOf(tools, run, worktree)
  signal.throwIfAborted()
  const started = {
    id,
    runId: run.id,
    command,
    stage,
    tasks,
    startedAt: begun?.startedAt ?? store.now(),
  }
  store.checks.put({ ...started, result: 'running', endedAt: null })
  const dir = jobFolder(tools, started)
  const timeoutMs = run.settings.checkTimeoutMinutes * 60_000
  const running = runShellCommand(
    { dir, command, cwd: join(worktree.path, folder), env, timeoutMs, sandbox },
    { signal },
  )
  let wasHalted = false
  const { outcome } = await stopWhen(store, dir, () => (wasHalted ||= halted()), running)
  const end = (result: CheckRow['result']): CheckRow =>
    store.checks.put({ ...started, result, endedAt: store.now() })
  if (outcome !== 'cancelled' && outcome !== 'lost') return end(outcome)
  return end(!wasHalted && deathIsFailure() ? 'failed' : 'stopped')
}

export const describeFailure = ({ command, timedOut }: CommandFailure): string =>
  `\`${command}\` ${timedOut ? 'timed out' : 'failed'}`

export function outputOf(tools: Tools<'store' | 'home'>, checkId: string, bytes?: number): string {
  const { text, truncated } = readCommandOutput(
    jobFolder(tools, tools.store.checks.require(checkId)),
    bytes,
  )
  return truncated ? `[earlier output left out]\n${text}` : text
}
