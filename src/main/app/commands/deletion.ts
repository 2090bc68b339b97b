import { rm } from 'node:fs/promises'
import { existsSync } from 'node:fs'
import type { CallOutput, Handlers } from '../../../shared/contract.ts'
import { InputError } from '../../../shared/input-error.ts'
import { count, listInProse, quoteTitle } from '../../../shared/wording.ts'
import { forgetRun } from '../../capacity/learn-from-call.ts'
import { saveLastCopy, whereaboutsOf } from '../../delivery/last-copy.ts'
import { handDownStrand } from '../../delivery/target/strands.ts'
import { freeBranchName } from '../../git/branches.ts'
import { deleteRefs, listRefs } from '../../git/refs.ts'
import { tipOf } from '../../landing/head.ts'
import { stop } from '../../process/supervisor.ts'
import { withdraw } from '../../remote/withdraw.ts'
import { disposeOfWorktree } from '../../runs/clean-up.ts'
import { jobFolder, runFolder, runRefs } from '../../store/places.ts'
import type { RunRow } from '../../store/rows/run.ts'
import type { Tools } from '../../store/tools.ts'
import { hasLanded, isTakenOver, isUndone } from '../../tasks/state.ts'
import { stopCalls } from '../../turns/stop-calls.ts'
import { type Backend, requireRun } from '../backend.ts'
import { AT_WORK, requireAllowed } from '../run-rules.ts'
import { refreshFollowers, refreshSummary, requireSummary } from '../views/summary.ts'

export const deletionHandlers = (
  backend: Backend,
): Handlers<'run.archive' | 'run.deletion' | 'run.delete'> => ({
  'run.archive'({ runId, archived }) {
    const { store } = backend
    store.atomically(() => {
      const { settled } = requireSummary(store, runId)
      store.runs.patch(runId, { archived })
      refreshSummary(backend, runId, settled)
    })
  },

  'run.deletion': ({ runId }) => whatGoes(backend, requireRun(backend, runId)),

  async 'run.delete'({ runId }) {
    const { store, engine } = backend
    requireAllowed(backend, runId, 'delete')
    if (!engine.acquire(runId).acquired) throw new InputError(AT_WORK)
    try {
      await deleteFiles(backend, requireRun(backend, runId), backend.closing)
    } finally {
      engine.release(runId)
    }
    store.atomically(() => {
      forgetRun(store, runId)
      store.index.remove(runId)
      refreshFollowers(backend, runId)
    })
  },
})

async function whatGoes(
  { store }: Tools<'store'>,
  run: RunRow,
): Promise<CallOutput<'run.deletion'>> {
  const tasks = store.tasks.of(run.id)
  const replaced = existsSync(run.repo.root)
    ? await listRefs(run.repo, `${runRefs(run.id)}/replaced-*`)
    : []
  const unlanded = tasks.filter((task) => !hasLanded(task) && !isUndone(task) && task.base !== null)
  const worktrees = store.worktrees.of(run.id).length
  const comments = store.comments.of(run.id).length
  return {
    removes: [
      'Its spec, plans, history, transcripts and check output.',
      ...(comments > 0 ? [`${count(comments, 'line comment')}.`] : []),
      ...(worktrees > 0 ? [`${count(worktrees, 'worktree')}.`] : []),
      ...tasks
        .filter(isTakenOver)
        .map(
          ({ task }) =>
            `Your own edits in the worktree of ${quoteTitle(task)}, which you took over.`,
        ),
      ...(replaced.length > 0 ? [`The commits that were taken off ${run.branch} by hand.`] : []),
      ...(unlanded.length > 0
        ? [
            `The work that has not landed, of ${listInProse(unlanded.map(({ task }) => quoteTitle(task)))}.`,
          ]
        : []),
    ],
    keeps: [...(await aboutLandedWork(run)), 'Your checkout and your own branches.'],
  }
}

async function aboutLandedWork(run: RunRow): Promise<string[]> {
  if (!existsSync(run.repo.root)) return []
  const { branch } = run
  const [work, tip] = await Promise.all([whereaboutsOf(run), tipOf(run)])
  if (work.kind === 'none') return tip && run.approvedAt !== null ? [`The branch ${branch}.`] : []
  if (work.kind === 'held' && work.by === branch)
    return [`The branch ${branch}, with all that has landed.`]
  const fate = `${branch} has been ${tip ? 'moved off it' : 'deleted'}`
  if (work.kind === 'held') return [`All that has landed, which ${work.by} has. ${fate}.`]
  const name = await freeBranchName(run.repo, branch)
  return [`All that has landed, on a new branch ${name}: ${fate}, and nothing else holds it.`]
}

/** The rows go last, so that a deletion that is cut short can be repeated. */
async function deleteFiles(
  tools: Tools<'store' | 'home' | 'env'>,
  run: RunRow,
  signal: AbortSignal,
): Promise<void> {
  await saveLastCopy(run)
  await stopCalls(tools, run.id)
  for (const row of tools.store.notifications.of(run.id)) await stop(jobFolder(tools, row))
  for (const { id } of tools.store.dispatches.of(run.id))
    await withdraw(tools, id, { hasEnded: false, signal })
  for (const worktree of tools.store.worktrees.of(run.id))
    await disposeOfWorktree(tools, run, worktree, signal)
  if (existsSync(run.repo.root)) {
    await handDownStrand(tools.store, run)
    await deleteRefs(run.repo, runRefs(run.id))
  }
  await rm(runFolder(tools, run.id), { recursive: true, force: true })
}
