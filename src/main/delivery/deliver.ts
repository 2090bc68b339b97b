import { paragraphs } from '../../shared/markdown.ts'
import { messageOf } from '../../shared/message-of.ts'
import type { Delivery } from '../../shared/views/run.ts'
import { listInProse } from '../../shared/wording.ts'
import { onCommit } from '../checks/bench.ts'
import { describeFailure, outputOf } from '../checks/execute.ts'
import { checkCommit, pathsRewritten } from '../checks/run-checks.ts'
import { setUpAfterReset } from '../checks/set-up.ts'
import { advanceBase } from '../git/advance-base.ts'
import { makeDeliveryCommit } from '../git/delivery-commit.ts'

import { resolveCommit, treeOf } from '../git/revisions.ts'
import { reconcileHead } from '../landing/head.ts'
import type { Control } from '../process/control.ts'
import type { Asker } from '../store/check-runner.ts'
import { recordEvent } from '../store/history.ts'
import type { RunRow } from '../store/rows/run.ts'
import type { Tools } from '../store/tools.ts'
import { tasksOf } from '../tasks/rows.ts'
import { isOpen } from '../tasks/state.ts'
import { pathsChanged } from '../workspace/work.ts'
import { commitMessage } from './describe.ts'
import { propose } from './pull-request/propose.ts'

type Outcome = Pick<Delivery, 'state' | 'message' | 'needsUpdate'> & Partial<Pick<Delivery, 'url'>>

const refused = (message: string): Outcome => ({ state: 'refused', message })

const needsUpdate = (cause: string): Outcome => ({
  ...refused(`${cause} An update from the base merges it into the run and repairs what breaks.`),
  needsUpdate: true,
})

const OUTPUT_BYTES = 2000

const STOPPED = refused('It was stopped before anything changed.')

/** Carries out the delivery that the run's row asks for. A refusal changes nothing. */
export async function deliver(
  tools: Tools,
  runId: string,
  method: Delivery['method'],
  signal: AbortSignal,
): Promise<void> {
  const { store } = tools
  const outcome = await attempt(tools, runId, method, signal).catch((error: unknown) => {
    signal.throwIfAborted()
    return refused(messageOf(error))
  })
  store.atomically(() => {
    store.runs.patch(runId, ({ head, paused, cancelled }) => ({
      delivery: { method, head, url: null, ...outcome },
      // With nothing left to hold back, the pause would only surprise the next follow-up.
      paused: paused && !cancelled && tasksOf(store, runId).some(isOpen),
    }))
    if (outcome.state === 'working') return
    recordEvent(
      store,
      { runId },
      outcome.state === 'refused' ? `Not delivered. ${outcome.message}` : outcome.message,
    )
  })
}

async function attempt(
  tools: Tools,
  runId: string,
  method: Delivery['method'],
  signal: AbortSignal,
): Promise<Outcome> {
  // Pausing a run that has ended, as Ctrl-C does, can only mean its delivery.
  const halted = (): boolean => tools.store.runs.require(runId).paused
  if (halted()) return STOPPED
  const head = await reconcileHead(tools, runId, { signal, halted })
  if (head.kind === 'halted') return STOPPED
  if (head.kind === 'refused') {
    const { title, detail, checkId } = head.trouble
    const output = checkId ? outputOf(tools, checkId, OUTPUT_BYTES).trim() : ''
    return refused(paragraphs(`${title} ${detail}`, output))
  }
  const { run } = head
  const { branch } = run.base
  if (branch === null) {
    return refused(
      `The run began on a detached HEAD, so it has no base branch. Its work is on ${run.branch}.`,
    )
  }
  if (method === 'pull-request') return propose(tools, run, branch, { signal, halted })
  // The base may move again while the checks run.
  for (;;) {
    const outcome = await merge(tools, run, { branch, method }, { signal, halted })
    if (outcome) return outcome
  }
}

async function merge(
  tools: Tools,
  run: RunRow,
  { branch, method }: { branch: string; method: 'merge' | 'squash' },
  control: Control,
): Promise<Outcome | null> {
  const env = await tools.env
  const base = await resolveCommit(run.repo, `refs/heads/${branch}`)
  if (base === null)
    return refused(`The base branch ${branch} no longer exists. The work is on ${run.branch}.`)
  const bench = { ...control, run, stage: 'delivery' as const, tasks: [] }

  const made = await onCommit(tools, bench, run.head, async (lent) => {
    // The user's hooks may need what set-up installs. If that fails, so will they, in their own words.
    await setUpAfterReset(tools, lent, run.head)
    const message = await commitMessage(tools, run, method)
    return makeDeliveryCommit(run.repo, {
      worktree: lent.worktree,
      base,
      head: run.head,
      method,
      message,
      env,
    })
  })
  if (made.kind === 'already-delivered')
    return { state: 'delivered', message: `${branch} has this work already.` }
  if (made.kind === 'refused') return refused(made.message)
  if (made.kind === 'conflict')
    return needsUpdate(`${branch} has moved, and conflicts in ${listInProse(made.paths)}.`)

  const judgement = await checkCommit(tools, bench, made)
  if (judgement.kind === 'halted' || control.halted()) return STOPPED
  if (judgement.kind === 'failed') {
    return needsUpdate(
      `${describeFailure(judgement.failure)} on the merge with ${branch}, which is unchanged.`,
    )
  }
  const unfixed = await rewrittenOnlyOnMerge(tools, bench, made.tree, judgement.rewritten)
  if (unfixed === 'halted' || control.halted()) return STOPPED
  if (unfixed.length > 0) {
    return needsUpdate(
      `The checks rewrite ${listInProse(unfixed, 20)} on the merge with ${branch}, which is unchanged.`,
    )
  }
  const advance = await advanceBase(run.repo, branch, { from: base, to: made.commit, env })
  if (advance.kind === 'stale') return null
  if (advance.kind === 'in-the-way') return refused(advance.message)
  const verb = method === 'merge' ? 'Merged' : 'Squashed'
  return { state: 'delivered', message: `${verb} into ${branch} as ${made.commit.slice(0, 7)}.` }
}

/** What the checks rewrite on the run's head too is a stamp or protected, and landed as it is. */
async function rewrittenOnlyOnMerge(
  tools: Tools<'store' | 'checks'>,
  asker: Asker,
  tree: string,
  rewritten: string | null,
): Promise<string[] | 'halted'> {
  if (!rewritten) return []
  const { run } = asker
  const head = { commit: run.head, tree: await treeOf(run.repo, run.head) }
  const always = await pathsRewritten(tools, asker, head)
  if (always === 'halted') return 'halted'
  const paths = await pathsChanged(run, { from: tree, to: rewritten })
  return paths.filter((path) => !always.includes(path))
}
