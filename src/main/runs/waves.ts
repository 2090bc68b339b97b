import { buildGraph } from '../../shared/plan/graph.ts'
import type { Plan } from '../../shared/plan/schema.ts'
import { listInProse, quoteTitle } from '../../shared/wording.ts'
import type { ConductorPorts, WaveResult } from '../conductor/ports.ts'
import { wait } from '../engine/outcome.ts'
import type { Store } from '../store/store.ts'
import { addTask, tasksOf, tellTask } from '../tasks/rows.ts'
import { hasFailed, hasLanded, isOpen, type Task } from '../tasks/state.ts'
import { createBranch } from './branch-name.ts'
import type { Downbeat } from '../planning/conductor-state.ts'
import { recordEvent } from '../store/history.ts'
import type { Tools } from '../store/tools.ts'
import { predictDuration, predictSpending } from './forecast.ts'
import { waveCountOf } from '../tasks/graph.ts'

type DispatchPorts = Pick<ConductorPorts<Downbeat>, 'persistPlan' | 'dispatchWave' | 'waitForWave'>

/** The conductor graph's ports to the fleet. They only write rows; the scheduler starts the tasks. */
export const dispatchPorts = (tools: Tools<'store'>): DispatchPorts => ({
  async persistPlan(plan, { runId, state }) {
    const { store } = tools
    if (store.runs.require(runId).approvedAt === null) await createBranch(store, runId)
    return store.atomically(() => {
      if (store.runs.require(runId).approved === null) adoptPlan(store, runId, plan, state.approved)
      const firstWave = store.runs.require(runId).admitted
      return { wavePlanId: runId, firstWave, waveCount: waveCountOf(tasksOf(store, runId)) }
    })
  },

  dispatchWave(runId, wave, { state }) {
    const { store } = tools
    store.atomically(() => {
      pauseForReview(store, runId, wave)
      admit(store, runId, wave)
      // A task that started early and failed has had the wave's first attempt already.
      if (state.waveRetries === 0) return
      for (const task of tasksOf(store, runId)) {
        if (task.wave === wave) tellTask(store, task.id, { type: 'requeued' })
      }
    })
  },

  waitForWave(runId, wave) {
    // A run that is taken up again comes straight here, with no dispatch.
    admit(tools.store, runId, wave)
    return waveResult(tasksOf(tools.store, runId), wave) ?? wait('wave', { detail: wave })
  },
})

function admit(store: Store, runId: string, wave: number): void {
  store.runs.patch(runId, ({ admitted }) => ({ admitted: Math.max(admitted, wave) }))
}

/** A plan's first wave is admitted by its approval, so this pauses only between two of its waves. */
function pauseForReview(store: Store, runId: string, next: number): void {
  const { admitted, settings } = store.runs.require(runId)
  if (!settings.pauseAfterWave || settings.scheduling !== 'waves' || next <= admitted) return
  store.runs.patch(runId, { paused: true, pausedAfterWave: true })
  recordEvent(store, { runId }, `Paused for review after wave ${next}.`)
}

/** Null until the wave is over. Waves complete in order, so it waits for earlier ones too. */
export function waveResult(
  tasks: readonly Task[],
  wave: number,
): Pick<WaveResult, 'state' | 'detail'> | null {
  if (tasks.some((task) => task.wave <= wave && isOpen(task))) return null
  const left = tasks.filter((task) => task.wave === wave && !hasLanded(task))
  const failed = left.filter(hasFailed).map(({ task }) => quoteTitle(task))
  if (failed.length > 0) return { state: 'failed', detail: `${listInProse(failed)} failed.` }
  return { state: left.length > 0 ? 'partial' : 'complete' }
}

/** What has landed stays. The plan takes the place of everything else, in the waves that follow. */
function adoptPlan(store: Store, runId: string, plan: Plan, version: number | null): void {
  for (const { id } of tasksOf(store, runId)) tellTask(store, id, { type: 'dropped' })
  const firstWave = waveCountOf(tasksOf(store, runId))
  const first = store.tasks.of(runId).length + 1
  const kept = new Set(tasksOf(store, runId).map(({ task }) => task.id))
  const needs = new Map(store.runs.require(runId).fork?.needs.map(({ task, on }) => [task, on]))
  for (const { task, wave, dependencies, index } of buildGraph(plan).nodes.values()) {
    addTask(
      store,
      runId,
      {
        task,
        origin: { kind: 'plan' },
        wave: firstWave + wave,
        waitsFor: [
          ...(needs.get(task.id) ?? []).filter((id) => kept.has(id)),
          ...dependencies.map(({ id }) => id),
        ],
      },
      first + index,
    )
  }
  store.runs.patch(runId, (run) => ({
    approved: version,
    admitted: firstWave,
    endedBeforeReplan: null,
    approvedAt: run.approvedAt ?? store.now(),
    predicted: run.approvedAt === null ? predictSpending(store, plan, run) : run.predicted,
    predictedMs: run.predictedMs ?? predictDuration(store, plan, run.settings),
  }))
}
