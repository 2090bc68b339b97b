import { messageOf } from '../../shared/message-of.ts'
import { aboutTarget, listCommits, listTitles } from '../../shared/views/outlook.ts'
import type { Delivery } from '../../shared/views/run.ts'
import { listInProse } from '../../shared/wording.ts'
import { onCommit } from '../checks/bench.ts'
import { describeFailure } from '../checks/execute.ts'
import { checkCommit, pathsRewritten } from '../checks/run-checks.ts'
import { setUpAfterReset } from '../checks/set-up.ts'
import { advanceBase } from '../git/advance-base.ts'
import { makeDeliveryCommit } from '../git/delivery-commit.ts'

import { treeOf } from '../git/revisions.ts'
import { reconcileHead } from '../landing/head.ts'
import type { Control } from '../process/control.ts'
import type { Asker } from '../store/check-runner.ts'
import { recordEvent } from '../store/history.ts'
import type { RunRow } from '../store/rows/run.ts'
import type { Tools } from '../store/tools.ts'
import { tasksOf } from '../tasks/rows.ts'
import { isOpen } from '../tasks/state.ts'
import { pathsChanged } from '../workspace/work.ts'
import { advise } from './advice.ts'
import { commitMessage } from './describe.ts'
import { whyPullFirst } from './pull-request/merged.ts'
import { propose } from './pull-request/propose.ts'
import { refreshOutlook, survey } from './target/outlook.ts'

type Outcome = Pick<Delivery, 'state' | 'message' | 'needsUpdate' | 'checkId'> &
  Partial<Pick<Delivery, 'url'>>

const refused = (message: string): Outcome => ({ state: 'refused', message })

const RETARGET = 'Change its target to deliver it.'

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
  // If the repository cannot be read, the outcome says so already.
  await refreshOutlook(store, runId).catch(() => {})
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
    return { ...refused(`${title} ${detail}`), ...(checkId && { checkId }) }
  }
  const { run } = head
  const { branch } = run.base
  if (branch === null) {
    return refused(
      `The run began on a detached HEAD, so it has no base branch. Its work is on ${run.branch}. ${RETARGET}`,
    )
  }
  if (method === 'pull-request') return propose(tools, run, branch, { signal, halted })
  // The base may move again while the checks run.
  for (;;) {
    const outcome = await merge(tools, run, { aim: branch, method }, { signal, halted })
    if (outcome) return outcome
  }
}

async function merge(
  tools: Tools,
  run: RunRow,
  { aim, method }: { aim: string; method: 'merge' | 'squash' },
  control: Control,
): Promise<Outcome | null> {
  const env = await tools.env
  const {
    branch,
    tip: base,
    owner,
    comparison,
  } = await survey(tools.store, run, aim, { head: run.head })
  if (base === null || comparison === null)
    return refused(
      `The base branch ${branch} no longer exists. The work is on ${run.branch}. ${RETARGET}`,
    )
  const where = aboutTarget({ within: owner?.title ?? null })
  const already: Outcome = {
    state: 'delivered',
    message: `${branch} has this work already. ${where}`.trim(),
  }
  if (comparison.merge === null) return already
  const pullFirst = await whyPullFirst(tools.store, run, { branch, tip: base })
  if (pullFirst) return refused(pullFirst)
  const refuse = async (cause: string, tree?: string): Promise<Outcome> => ({
    state: 'refused',
    ...(await advise(tools.store, run, { cause, branch, base, comparison, tree })),
  })
  const bench = { ...control, run, stage: 'delivery' as const, tasks: [] }

  const made = await onCommit(tools, bench, run.head, async (lent) => {
    // The user's hooks may need what set-up installs. If that fails, so will they, in their own words.
    await setUpAfterReset(tools, lent, run.head)
    const message = await commitMessage(tools, run, method)
    return makeDeliveryCommit(run.repo, {
      worktree: lent.worktree,
      base,
      head: run.head,
      from: comparison.isPlain ? null : comparison.from,
      method,
      message,
      env,
    })
  })
  if (made.kind === 'already-delivered') return already
  if (made.kind === 'refused') return refused(made.message)
  if (made.kind === 'conflict')
    return refuse(`${branch} has moved, and conflicts in ${listInProse(made.paths)}.`)

  const judgement = await checkCommit(tools, bench, made)
  if (judgement.kind === 'halted' || control.halted()) return STOPPED
  if (judgement.kind === 'failed') {
    const { failure } = judgement
    const cause = `${describeFailure(failure)} on the merge with ${branch}, which is unchanged.`
    return { ...(await refuse(cause, made.tree)), checkId: failure.checkId }
  }
  const unfixed = await rewrittenOnlyOnMerge(tools, bench, made.tree, judgement.rewritten)
  if (unfixed === 'halted' || control.halted()) return STOPPED
  if (unfixed.length > 0) {
    return refuse(
      `The checks rewrite ${listInProse(unfixed, 20)} on the merge with ${branch}, which is unchanged.`,
      made.tree,
    )
  }
  // Written first, since it counts only once the branch has the commit.
  tools.store.runs.patch(run.id, ({ delivered }) => ({
    delivered: [...delivered, { commit: made.commit, head: run.head, into: branch }],
  }))
  const advance = await advanceBase(run.repo, branch, { from: base, to: made.commit, env })
  if (advance.kind === 'stale') return null
  if (advance.kind === 'in-the-way') return refused(advance.message)
  const verb = method === 'merge' ? 'Merged' : 'Squashed'
  const { reverts, carries } = comparison
  const sentences = [
    `${verb} into ${branch} as ${made.commit.slice(0, 7)}.`,
    where,
    carries.length > 0 && `That includes work of ${listTitles(carries.map(({ title }) => title))}.`,
    reverts.length > 0 && `That brings back what ${listCommits(reverts)} had reverted.`,
  ]
  return { state: 'delivered', message: sentences.filter(Boolean).join(' ') }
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
