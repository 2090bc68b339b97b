import type { Handlers } from '../../../shared/contract.ts'
import { InputError } from '../../../shared/input-error.ts'
import { bullets, labelled, paragraphs } from '../../../shared/markdown.ts'
import { undoTitle } from '../../../shared/views/undo.ts'
import { listInProse, quoteTitle } from '../../../shared/wording.ts'
import { reachedCeiling } from '../../capacity/tokens.ts'
import { listCommits } from '../../git/history.ts'
import { revertChanges } from '../../git/revert.ts'
import { resolveCommit } from '../../git/revisions.ts'
import { tipOf } from '../../landing/head.ts'
import { short } from '../../landing/judge-tip.ts'
import { isUndo, type TaskRow } from '../../store/rows/task.ts'
import { appendTask, type TaskDraft } from '../../tasks/append.ts'
import { recordProgress, tasksOf, tellTask } from '../../tasks/rows.ts'
import { hasFailed, hasLanded, isOpen, type Task } from '../../tasks/state.ts'
import { dependentsOf } from '../../tasks/undo/dependents.ts'
import { setBackDependents } from '../../tasks/undo/record.ts'
import { whyNotUndone, whyNoUndo } from '../../tasks/undo/rules.ts'
import { type Backend, decide, requireRun, requireTask } from '../backend.ts'
import { lookAtBranch } from '../look-at-branch.ts'

type Place = { runId: string; taskId: string }
type Change = { from: string; commit: string }

export function undoHandlers(backend: Backend): Handlers<'task.undo' | 'task.undoPreview'> {
  const { store } = backend

  function affectedBy(place: Place): { root: Task; reverts: Task[]; holds: Task[] } {
    const root = requireTask(backend, place)
    const tasks = tasksOf(store, place.runId)
    const refusal =
      whyNotUndone(root) || whyNoUndo({ run: requireRun(backend, place.runId), tasks })
    if (refusal) throw new InputError(refusal)
    const dependents = dependentsOf(root, tasks)
    const ids = new Set([root, ...dependents].map(({ task }) => task.id))
    const holds = dependents.filter(
      (row) => (isOpen(row) || hasFailed(row)) && row.waitsFor.some((id) => ids.has(id)),
    )
    return { root, reverts: [root, ...dependents.filter(hasLanded)], holds }
  }

  /** With the tip that they are to come off, the last to land first. */
  async function inOrder(place: Place): Promise<{ tip: string; targets: Task[] }> {
    await lookAtBranch(backend, requireRun(backend, place.runId).id)
    const { reverts } = affectedBy(place)
    const run = requireRun(backend, place.runId)
    for (const row of reverts) {
      const commit = changeOf(row)?.commit
      if (commit && !(await resolveCommit(run.repo, commit)))
        throw new InputError(
          `${quoteTitle(row.task)} landed as ${short(commit)}, which the repository no longer has.`,
        )
    }
    const tip = (await tipOf(run)) ?? run.head
    const line = await listCommits(run.repo, tip, [changeOf(reverts[0])?.from ?? tip])
    const at = (row: TaskRow): number =>
      line.findIndex(({ commit }) => commit === changeOf(row)?.commit)
    // Where the branch was rewritten, the waves still give an order that respects dependencies.
    const isIntact = reverts.every((row) => !changeOf(row) || at(row) >= 0)
    const targets = isIntact ? reverts.toSorted((a, b) => at(b) - at(a)) : reverts.toReversed()
    return { tip, targets }
  }

  return {
    async 'task.undoPreview'(place) {
      const { tip, targets } = await inOrder(place)
      const { reverts, holds } = affectedBy(place)
      const changes = targets.flatMap((row) => changeOf(row) ?? [])
      const revert = await revertChanges(requireRun(backend, place.runId).repo, tip, changes)
      return {
        reverts: reverts.map(({ task: { id, title }, files }) => ({ id, title, files })),
        holds: holds.map(({ task: { id, title } }) => ({ id, title })),
        conflicts: revert.kind === 'conflict' ? revert.paths : [],
      }
    },

    async 'task.undo'(place) {
      const { runId } = place
      const { tip, targets } = await inOrder(place)
      let taskId = ''
      decide(backend, runId, (run) => {
        const { root, reverts } = affectedBy(place)
        // What has landed since the order was read is the newest.
        const ordered = [
          ...reverts.filter(({ id }) => !targets.some((row) => row.id === id)).toReversed(),
          ...targets.flatMap(({ id }) => reverts.find((row) => row.id === id) ?? []),
        ]
        for (const row of tasksOf(store, runId).filter(isUndo))
          tellTask(store, row.id, { type: 'dropped' })
        const undo = appendTask(
          store,
          run,
          {
            kind: 'undo',
            of: root.task.id,
            targets: ordered.map((row) => ({ row: row.id, change: changeOf(row) })),
          },
          draftFor(reverts),
        )
        taskId = undo.task.id
        recordProgress(store, undo.id, { summary: `Takes back:\n${bullets(reverts.map(inALine))}` })
        setBackDependents(store, runId)
        // The run pauses again as soon as the undo is through, or needs an agent.
        if (reachedCeiling(store, run)) store.runs.patch(runId, { paused: false })
        if (tip !== run.head && tip !== run.movingTo) store.runs.patch(runId, { noticedTip: tip })
        return `Asked to undo ${listInProse(
          reverts.map(({ task }) => quoteTitle(task)),
          12,
        )}.`
      })
      return { taskId }
    },
  }
}

const changeOf = (row: TaskRow | undefined): Change | null =>
  row?.state.is === 'landed' ? row.state.change : null

function inALine(row: TaskRow): string {
  const commit = changeOf(row)?.commit
  return `${row.task.title.replace(/\s+/g, ' ')}${commit ? ` (${short(commit)})` : ''}`
}

const draftFor = (reverts: TaskRow[]): TaskDraft => ({
  title: undoTitle(reverts.map(({ task }) => task)),
  description: paragraphs(
    labelled(
      'The conductor wants the work of these tasks off the branch, with the tests that they added:',
      reverts.map(inALine),
    ),
    'Git has reverted their commits in the working folder. Keep all other work, and make it pass without theirs. Do not bring their work back.',
  ),
})
