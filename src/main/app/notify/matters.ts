import { wishInBrief } from '../../../shared/views/permission.ts'
import {
  hasEnded,
  needsPerson,
  type RunStatus,
  type RunSummary,
} from '../../../shared/views/run.ts'
import { holdInBrief } from '../../../shared/views/task.ts'
import { quoteTitle } from '../../../shared/wording.ts'
import type { RunRows } from '../../runs/run-rows.ts'
import { holdOf, isHeld, liveRequestOf } from '../../tasks/state.ts'

/** Something to tell a person about a run. */
export interface Matter {
  /** The same for as long as it is the same matter. */
  key: string
  event: 'ended' | 'needs-you'
  text: string
  task: string | null
}

/** Marks the keys of matters that show only while the run has settled. */
export const AT_REST = 'at rest: '

export function mattersOf(
  { run, tasks, ceiling, lacksWorkers }: RunRows,
  summary: RunSummary,
): Matter[] {
  const { status, settled, headline, digest, attention } = summary
  const text = digest?.need ?? `${headline}.`
  const one = (key: string, event: Matter['event'] = 'needs-you'): Matter[] => [
    { key, event, text, task: attention },
  ]
  // An end is told once its closing report is written.
  if (hasEnded(status)) return settled ? one(keyOfEnd({ run, tasks }, status), 'ended') : []
  if (status === 'review') return one('review')

  // Whoever paused the run, or holds a task, knows of it.
  const held = tasks.filter(isHeld).flatMap((task): Matter[] => {
    const hold = holdOf(task)
    const request = liveRequestOf(task)
    if (!hold || hold.kind === 'taken-over' || hold.kind === 'stopped') return []
    return [
      {
        key: `task ${task.id} ${task.attempt} ${hold.request?.id ?? hold.kind}`,
        event: 'needs-you',
        text: request
          ? `${quoteTitle(task.task)} asks to ${wishInBrief(request)}.`
          : `${quoteTitle(task.task)} needs you. ${holdInBrief(hold)}`,
        task: task.task.id,
      },
    ]
  })
  if (run.trouble) return [...held, ...one(`trouble ${run.trouble.title}`)]
  if (ceiling) return [...held, ...one('ceiling')]
  if (run.paused) return run.pausedAfterWave ? [...held, ...one(`wave ${run.admitted}`)] : held
  if (lacksWorkers) return [...held, ...one('workers')]
  const isOwn = needsPerson(summary) && attention === null
  if (!isOwn) return held
  if (run.baseline === 'failed') return [...held, ...one('baseline')]
  // A limit's headline counts what has landed, and may change while it is the same wait.
  return [...held, ...one(`${AT_REST}${status === 'limited' ? status : headline}`)]
}

/** A head that no task made, as when a stacked run was merged into the branch, is no new end. */
function keyOfEnd({ run, tasks }: Pick<RunRows, 'run' | 'tasks'>, status: RunStatus): string {
  const end = `${AT_REST}${status} `
  const isByTask = tasks.some(
    ({ state }) => state.is === 'landed' && state.change?.commit === run.head,
  )
  const told = isByTask ? undefined : run.told?.find((key) => key.startsWith(end))
  return told ?? end + run.head
}
