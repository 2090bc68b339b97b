import type { Handlers } from '../../../shared/contract.ts'
import { InputError } from '../../../shared/input-error.ts'
import { count, quoteTitle } from '../../../shared/wording.ts'
import { setRef } from '../../git/refs.ts'
import { hasObject } from '../../git/revisions.ts'
import { headRef } from '../../landing/head.ts'
import { approvedPlan, conductorState } from '../../planning/conductor-state.ts'
import { type Code, codeBefore } from '../../runs/fork/code-before.ts'
import { type Split, splitAt } from '../../runs/fork/split.ts'
import type { RunRow } from '../../store/rows/run.ts'
import type { TaskRow } from '../../store/rows/task.ts'
import { waveCountOf } from '../../tasks/graph.ts'
import { tasksOf } from '../../tasks/rows.ts'
import { agentOf } from '../../tasks/state.ts'
import { agentOfCall } from '../../turns/follow-call.ts'
import { refOf } from '../../workspace/work.ts'
import { type Backend, requireRun } from '../backend.ts'
import { lookAtBranch } from '../look-at-branch.ts'
import { comparisonOf, rivalsOf } from '../views/comparison.ts'
import { startRun } from './start.ts'

type Name = `run.${'fork' | 'forkPreview' | 'rivals' | 'comparison'}`

export function forkHandlers(backend: Backend): Handlers<Name> {
  const { store } = backend

  async function prepare(
    runId: string,
    wave: number,
  ): Promise<{ run: RunRow; split: Split; code: Code }> {
    await lookAtBranch(backend, runId)
    const run = requireRun(backend, runId)
    if (run.approvedAt === null)
      throw new InputError(
        'The run has no waves until its plan is approved. To copy its plan, run it again.',
      )
    const plan = approvedPlan(conductorState(backend, runId))
    const split = splitAt(run, plan, tasksOf(store, runId), wave)
    return { run, split, code: await codeBefore(run, store.tasks.of(runId), split.kept, wave) }
  }

  function authorOf(run: RunRow, row: TaskRow): string {
    const call = store.calls.of(run.id).findLast(({ owner }) => owner === row.id)
    return call ? agentOfCall(call) : agentOf(run, row)
  }

  return {
    async 'run.forkPreview'({ runId, wave }) {
      const { split, code } = await prepare(runId, wave)
      return {
        keeps: split.kept.map(({ task }) => task.title),
        plans: split.plan.tasks.map(({ title }) => title),
        notes: [...split.notes, ...code.notes],
      }
    },

    async 'run.fork'({ runId, wave, agent }) {
      const { run, split, code } = await prepare(runId, wave)
      const { kept, requirements, needs } = split
      const tasks = split.plan.tasks.map((task) => (agent ? { ...task, agent: null } : task))
      const plan = { ...split.plan, tasks }
      const constraints = conductorState(backend, runId).constraints.filter(
        ({ taskId }) => taskId === null || tasks.some(({ id }) => id === taskId),
      )
      const has =
        kept.length > 0
          ? `It has the work of ${count(kept.length, 'earlier task')}, which is not done again. This plan's wave 1 will be its wave ${waveCountOf(kept) + 1}.`
          : ''
      const started = await startRun(backend, {
        repo: run.repo.root,
        spec: store.index.spec(runId),
        base: run.base.branch ?? code.base,
        landed: { base: code.base, head: code.head },
        fork: {
          from: { of: { id: runId, title: run.title }, wave, requirements, needs },
          tasks: code.tasks.map((row) => ({ ...row, agent: authorOf(run, row) })),
        },
        brought: {
          plan,
          assumptions: [
            `This is a fork of ${quoteTitle(run)} (${runId}) before its wave ${wave + 1}. ${has}`.trim(),
            ...split.notes,
            ...code.notes,
          ],
        },
        settings: { ...run.settings, agent: agent ?? run.settings.agent, requireReview: true },
        inherited: { title: run.fork ? run.title : `${run.title} (fork)`, constraints },
        commands: run.commandsAtStart,
        consent: true,
      })
      // It has no branch before its approval, and must outlive the original's refs.
      await setRef(run.repo, headRef({ id: started.runId }), code.head)
      for (const row of store.tasks.of(started.runId))
        if (row.work && (await hasObject(run.repo, row.work.commit)))
          await setRef(run.repo, refOf(row), row.work.commit)
      return started
    },

    'run.rivals': ({ runId }) => rivalsOf(store, requireRun(backend, runId)),
    'run.comparison': ({ runId, otherId }) =>
      comparisonOf(backend, requireRun(backend, runId), requireRun(backend, otherId)),
  }
}
