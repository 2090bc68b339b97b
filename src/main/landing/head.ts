import { join } from 'node:path'
import { type BranchMove, moveBranch } from '../git/branches.ts'
import { listRefs, setRef } from '../git/refs.ts'
import { isAncestor, resolveCommit } from '../git/revisions.ts'
import { recordEvent } from '../store/history.ts'
import { runRefs } from '../store/places.ts'
import type { Control } from '../process/control.ts'
import type { RunRow } from '../store/rows/run.ts'
import { isUndo, newBaseOf } from '../store/rows/task.ts'
import type { Tools } from '../store/tools.ts'
import type { Trouble } from '../store/trouble.ts'
import { tellTask } from '../tasks/rows.ts'
import { isTakenOver } from '../tasks/state.ts'
import { recordUndo } from '../tasks/undo/record.ts'
import { releaseWorktree } from '../workspace/worktrees.ts'
import { judgeTip, short } from './judge-tip.ts'
import { noticeTip } from './notice-tip.ts'
import { type Landing, landingsIn } from './stack.ts'
import { timeWorked } from './time-worked.ts'

type Refused = { kind: 'refused'; trouble: Trouble }

/** Holds what has landed, whatever becomes of the branch. */
export const headRef = ({ id }: Pick<RunRow, 'id'>): string => `${runRefs(id)}/head`

export const tipOf = ({ repo, branch }: RunRow): Promise<string | null> =>
  resolveCommit(repo, `refs/heads/${branch}`)

/** Moves the branch from the run's head to a stack that has passed the checks, and records that. */
export async function advanceHead(
  tools: Tools<'store' | 'home'>,
  run: RunRow,
  landings: readonly Landing[],
  to: string,
): Promise<BranchMove> {
  const { store } = tools
  await setRef(run.repo, headRef(run), to)
  store.runs.patch(run.id, { movingTo: to })
  const ownRoot = join(tools.home, 'worktrees')
  const move = await moveBranch(run.repo, run.branch, { from: run.head, to, ownRoot })
  if (move.kind === 'moved') recordLandings(tools, run.id, landings, to)
  else store.runs.patch(run.id, { movingTo: null })
  return move
}

/** Makes the branch and the run's head agree. A tip that Downbeat did not put there is judged first. */
export async function reconcileHead(
  tools: Tools<'store' | 'engine' | 'home' | 'checks'>,
  runId: string,
  control: Control,
): Promise<{ kind: 'agreed'; run: RunRow } | { kind: 'halted' } | Refused> {
  // The branch may move again while the checks run.
  for (;;) {
    const found = await restoreHead(tools, runId)
    if (found.kind === 'refused') return found
    const { run, tip } = found
    if (await noticeTip(tools.store, run, tip)) continue
    if (tip === run.head) {
      const agreed = run.noticedTip ? tools.store.runs.patch(runId, { noticedTip: null }) : run
      return { kind: 'agreed', run: agreed }
    }

    // A run of 0.1.0 had no ref for its head, which is lost once the branch is rewritten and pruned.
    const from = (await resolveCommit(run.repo, run.head)) ?? run.base.commit
    const verdict = await judgeTip(tools, run, { from, to: tip }, control)
    if (verdict.kind !== 'passed') return verdict
    const replaced = `${runRefs(runId)}/replaced-${short(from)}`
    const wasRewritten = !(await isAncestor(run.repo, from, tip))
    if (wasRewritten) await setRef(run.repo, replaced, from)
    tools.store.atomically(() => {
      if (tools.store.runs.require(runId).head !== run.head) return
      recordLandings(tools, runId, verdict.landings, tip)
      const moved = `${run.branch} was moved to ${short(tip)}${verdict.isOwn ? '' : ' from outside Downbeat'}.`
      const checks =
        run.commands.checks.length > 0 ? 'passes the checks' : 'there is no check to run'
      const kept = wasRewritten ? ` What it replaced is kept at ${replaced}.` : ''
      const text = `${moved} It changes no protected path and ${checks}, so the run goes on from it.${kept}`
      recordEvent(tools.store, run, text)
    })
  }
}

/** Mends what needs no judgement: a landing that a crash cut short, and a ref that is missing. */
export async function restoreHead(
  tools: Tools<'store' | 'home'>,
  runId: string,
): Promise<{ kind: 'found'; run: RunRow; tip: string } | Refused> {
  const { store } = tools
  let run = store.runs.require(runId)
  const { repo, branch, movingTo } = run
  const names = [`refs/heads/${branch}`, headRef(run)] as const
  const refs = await listRefs(repo, ...names)
  const [tip = null, held] = names.map((name) => refs.find(({ ref }) => ref === name)?.commit)
  if (movingTo !== null) {
    const hasMoved = tip !== null && (await isAncestor(repo, movingTo, tip))
    const landings = hasMoved ? await landingsIn(store, run, { from: run.head, to: movingTo }) : []
    run = recordLandings(tools, runId, landings, hasMoved ? movingTo : run.head)
  }
  if (held !== run.head) {
    if (await resolveCommit(repo, run.head)) await setRef(repo, headRef(run), run.head)
    else if (tip === null) return { kind: 'refused', trouble: commitsAreGone(run) }
  }
  if (tip !== null) return { kind: 'found', run, tip }

  const made = await moveBranch(repo, branch, { from: null, to: run.head })
  if (made.kind === 'checked-out') return { kind: 'refused', trouble: checkedOut(run, made.path) }
  if (made.kind === 'moved')
    recordEvent(store, run, `${branch} had been deleted, and was made again.`)
  return restoreHead(tools, runId)
}

export const checkedOut = ({ branch }: RunRow, path: string): Trouble => ({
  title: `${branch} is checked out in ${path}.`,
  detail:
    'Landing would change it under you. Switch that checkout to another branch, or detach it, then resume.',
  checkId: null,
})

const commitsAreGone = ({ branch, head }: RunRow): Trouble => ({
  title: "The run's commits are gone.",
  detail: `${branch} was deleted, and the repository no longer has ${head}. If a remote or another clone has that commit, fetch it and try again. Otherwise the work has to be done again.`,
  checkId: null,
})

function recordLandings(
  tools: Tools<'store' | 'home'>,
  runId: string,
  landings: readonly Landing[],
  head: string,
): RunRow {
  const { store } = tools
  return store.atomically(() => {
    for (const { task, from, commit } of landings) {
      const landed = tellTask(store, task.id, {
        type: 'landed',
        change: { from, commit },
        workedMs: timeWorked(store, task),
      })
      if (!isTakenOver(landed)) releaseWorktree(tools, runId, task.id)
      recordUndo(store, task, from)
      // An undo calls no agent, so the closing report is left stale until a person asks for one.
      if (isUndo(task) && store.runs.require(runId).reportedHead === from)
        store.runs.patch(runId, { reportedHead: commit })
      const merged = newBaseOf(task)
      // The run's own changes are now those since the commit that it took in.
      if (merged) store.runs.patch(runId, ({ base }) => ({ base: { ...base, commit: merged } }))
    }
    return store.runs.patch(runId, { head, movingTo: null })
  })
}
