import type { ConductorEntries } from '../../conductor/entries.ts'
import type { Run } from '../../engine/run.ts'
import type { Downbeat } from '../../planning/conductor-state.ts'
import type { RunRow } from '../../store/rows/run.ts'
import type { Tools } from '../../store/tools.ts'
import { waveCountOf } from '../../tasks/graph.ts'
import { hasLanded, isOpen } from '../../tasks/state.ts'
import type { RunRows } from '../run-rows.ts'
import { waveResult } from '../waves.ts'
import { keepPlan, plannerOwner, stopRefining } from './planner.ts'

export const plannerIsHalted = (run: RunRow): boolean =>
  run.paused || run.cancelled || run.keepPlan || run.stopRefining

/** Wakes or re-enters the conductor graph where the rows call for it. `quiet`: no task is in a node. */
export function steerConductor(
  tools: Tools<'store' | 'engine' | 'home'>,
  rows: RunRows,
  conductor: Run,
  quiet: boolean,
): void {
  const { store, engine } = tools
  const { run, tasks } = rows
  const reenter = <Name extends keyof ConductorEntries>(
    name: Name,
    payload: ConductorEntries<Downbeat>[Name],
  ): boolean => engine.reenter(run.id, name, payload, 'Downbeat').ok

  if (conductor.status === 'running') return
  if (run.keepPlan) {
    keepPlan(tools, run)
  } else if (run.stopRefining) {
    stopRefining(tools, run.id)
  } else if (run.replan) {
    const takenIds = tasks.filter(hasLanded).map(({ task }) => task.id)
    const input = { takenIds, agents: run.settings.agents }
    if (
      quiet &&
      reenter('replan', { note: run.replan.note ?? undefined, input, requireReview: true })
    ) {
      store.runs.patch(run.id, { replan: null, approved: null })
    }
  } else if (conductor.status === 'waiting') {
    if (waitIsOver(rows, conductor)) engine.wake(run.id)
  } else if (conductor.status === 'cancelled') {
    store.runs.patch(run.id, { cancelled: true })
  } else if (conductor.status === 'needs-human') {
    // The versions in hand are as good as they were, so a failed refinement need not block the run.
    if (conductor.resumeAt === 'refine' && reenter('review', undefined)) {
      store.runs.patch(run.id, { refineFailure: conductor.detail })
    }
  } else {
    const waveIndex = waveToReopen(rows, conductor)
    if (waveIndex !== null) reenter('awaitWave', { waveIndex, waveCount: waveCountOf(tasks) })
  }
}

function waitIsOver({ run, tasks, slots }: RunRows, { wait }: Run): boolean {
  switch (wait?.name) {
    case 'agent':
      return (
        plannerIsHalted(run) ||
        slots.find(({ id }) => id === plannerOwner(run.id))?.granted !== false
      )
    case 'person':
      return !plannerIsHalted(run)
    case 'wave':
      return waveResult(tasks, Number(wait.detail)) !== null
    default:
      return false
  }
}

/** An ended graph goes on when a person retries or skips what failed, or adds tasks. */
function waveToReopen({ tasks, failedWave }: RunRows, conductor: Run): number | null {
  const openWave = Math.min(...tasks.filter(isOpen).map(({ wave }) => wave))
  if (Number.isFinite(openWave)) return openWave <= failedWave ? openWave : null
  return conductor.status === 'failed' && !Number.isFinite(failedWave)
    ? waveCountOf(tasks) - 1
    : null
}
