import { sharedEntry } from '../../../shared/plan/shared-files.ts'
import { PROVIDER_NAMES } from '../../../shared/settings.ts'
import { type Hold, holdInBrief, type TaskView } from '../../../shared/views/task.ts'
import { listInProse, quoteTitle } from '../../../shared/wording.ts'
import { blocksOn } from '../../capacity/blocks.ts'
import { runIsHalted } from '../../capacity/halts.ts'
import type { Run } from '../../engine/run.ts'
import { obstacleTo } from '../../runs/obstacles.ts'
import type { RunRows } from '../../runs/run-rows.ts'
import type { BlockRow } from '../../store/rows/provider.ts'
import type { TaskRow } from '../../store/rows/task.ts'
import { graphOf } from '../../tasks/graph.ts'
import type { TaskMachine } from '../../tasks/pipeline.ts'
import { reviewerOf } from '../../tasks/review/owner.ts'
import {
  hasLanded,
  holdOf,
  isActive,
  isOpen,
  isUndone,
  type Task,
  whyOf,
} from '../../tasks/state.ts'
import { blockTitle } from './status.ts'

type Status = Pick<TaskView, 'status' | 'label' | 'why'>

const HOLD_LABELS: Record<Hold['kind'], string> = {
  question: 'has a question',
  empty: 'no change',
  denied: 'command denied',
  permission: 'needs permission',
  weakened: 'checks weakened',
  hazard: 'unsafe to land',
  unfinished: 'not finished',
  unmet: 'not shown done',
  stopped: 'stopped',
  'taken-over': 'taken over',
}

const FOR_A_SLOT = 'Waits for a free agent.'
const queued = (why: string): Status => ({ status: 'queued', label: 'queued', why })
const blocked = (block: BlockRow): Status => ({
  status: 'limited',
  label: block.cause === 'limit' ? 'usage limit' : `waits for ${PROVIDER_NAMES[block.provider]}`,
  why: blockTitle(block),
})

export function taskStatus(
  rows: RunRows,
  task: Task,
  attempt: Run | undefined,
  { traits, isChecking }: { traits: TaskMachine['traits']; isChecking: boolean },
): Status {
  const { run, slots, blocks } = rows
  const { state } = task
  const hold = holdOf(task)
  if (state.is === 'landed')
    return { status: 'landed', label: state.change ? 'landed' : 'no change needed', why: null }
  // Scripts know a task's statuses, so an undone one has that of any other whose work is left out.
  if (state.is === 'undone') return { status: 'skipped', label: 'undone', why: whyOf(task) }
  const blocker = task.blockedBy && rows.byId.get(task.blockedBy.id)
  if (blocker && (isUndone(blocker) || hasLanded(blocker))) {
    const why = `It needs ${quoteTitle(blocker.task)}, which ${isUndone(blocker) ? 'was' : 'is being'} undone.`
    return { status: 'skipped', label: 'skipped', why }
  }
  if (!isOpen(task)) {
    const status = state.is === 'failed' ? 'failed' : 'skipped'
    return { status, label: status, why: whyOf(task) }
  }
  if (run.cancelled) return { status: 'cancelled', label: 'cancelled', why: null }
  if (hold) return { status: 'held', label: HOLD_LABELS[hold.kind], why: holdInBrief(hold) }
  if (state.is === 'queued' || !attempt) return whyQueued(rows, task)
  if (runIsHalted(run) || run.approved === null || (run.trouble && attempt.wait)) {
    return { ...whyHalted(rows), label: 'paused' }
  }

  const owner = attempt.wait?.name === 'review' ? reviewerOf(task.id) : task.id
  const slot = slots.find(({ id }) => id === owner)
  if (slot?.agent && !slot.granted) {
    const [block] = blocksOn(blocks, slot.agent)
    return block ? blocked(block) : queued(FOR_A_SLOT)
  }
  const shown = traits[attempt.state]?.shown({
    ledger: attempt.ledger,
    settings: run.settings,
    isChecking,
  })
  return { status: 'checking', label: 'checking', why: null, ...shown }
}

const whyHalted = ({ run }: RunRows): Status =>
  queued(
    run.paused || run.trouble
      ? 'The run is paused.'
      : 'The rest of the run is being planned again.',
  )

function whyQueued(rows: RunRows, task: TaskRow): Status {
  const obstacle = obstacleTo(rows, task)
  switch (obstacle?.kind) {
    case 'halted':
      return whyHalted(rows)
    case 'queue':
      return queued('Waits for the run to start.')
    case 'baseline':
      return queued('Waits for the checks to pass on the base commit.')
    case 'tip':
      return queued('Waits for the checks to pass on what was done to the branch by hand.')
    case 'dependencies':
      return queued(`Waits for ${listInProse(obstacle.on.map(({ task }) => quoteTitle(task)))}.`)
    case 'failure':
      return queued(`A task of wave ${rows.failedWave + 1} has failed.`)
    case 'wave':
      return queued(`Waits for wave ${task.wave} to end.`)
    case 'block':
      return blocked(obstacle.block)
    case 'reserve':
      return {
        status: 'limited',
        label: 'reserve',
        why: `${PROVIDER_NAMES[obstacle.provider]} is down to your reserve.`,
      }
    case undefined:
      return queued(whoHoldsItsFiles(rows, task) ?? FOR_A_SLOT)
  }
}

function whoHoldsItsFiles({ tasks }: RunRows, { task }: TaskRow): string | undefined {
  const { nodes } = graphOf(tasks)
  for (const other of tasks.filter(isActive)) {
    const entry = sharedEntry(
      nodes.get(task.id)?.claims ?? [],
      nodes.get(other.task.id)?.claims ?? [],
    )
    if (entry !== undefined)
      return `Waits for ${quoteTitle(other.task)}, which also writes ${entry}.`
  }
  return undefined
}
