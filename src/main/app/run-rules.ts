import { InputError } from '../../shared/input-error.ts'
import { isEmpty } from '../../shared/views/outlook.ts'
import {
  hasEnded,
  type RunAction,
  runActionSchema,
  type RunSummary,
} from '../../shared/views/run.ts'

import { ceilingInWords } from '../capacity/tokens.ts'
import { outlookOf } from '../delivery/target/current.ts'
import type { Run } from '../engine/run.ts'
import { isRefining, isReplanning } from '../runs/drive/planner.ts'
import { blocksToProbe } from '../runs/obstacles.ts'
import { readRunRows, type RunRows } from '../runs/run-rows.ts'
import { mergeOf } from '../store/rows/task.ts'
import type { Tools } from '../store/tools.ts'
import { CANCELLED, whyNoMoreTasks } from '../tasks/append.ts'
import { beingUndone, hasFailed, isOpen, isUndone } from '../tasks/state.ts'
import { conductorOf, requireSummary } from './views/summary.ts'

// What may be done to a run. The menu, the banners, the hints and the refusals all come from here.

type Facts = RunRows & Pick<RunSummary, 'status' | 'settled'> & { conductor: Run }

interface Rule {
  /** Why it cannot be done now. */
  refusal?: (facts: Facts) => string | false
  /** It would do no harm, so a script may ask for it, but nobody is offered it. */
  isIdle?: (facts: Facts) => boolean
}

const RULES: Record<RunAction, Rule> = {
  pause: {
    refusal: ({ run, status }) =>
      hasEnded(status) &&
      run.delivery?.state !== 'working' &&
      'The run has ended, so there is nothing to pause.',
    isIdle: ({ run, status }) => run.paused || run.trouble !== null || status === 'review',
  },
  resume: { refusal: whyNotResume },
  first: { isIdle: ({ status }) => hasEnded(status) },
  queue: {
    refusal({ run, tasks, status }) {
      if (run.cancelled) return CANCELLED
      const hasBegun = tasks.some(({ attempt }) => attempt > 0)
      if (hasBegun || (hasEnded(status) && run.approved !== null))
        return 'The run has begun, so its start cannot be changed. Pause it instead.'
      return !!run.queued?.from && !run.trouble && 'The run is starting already.'
    },
  },
  startNow: {
    refusal({ run, status }) {
      if (!run.queued || hasEnded(status)) return 'The run is not waiting for its start.'
      return status !== 'paused' && 'Its plan has to be approved first.'
    },
    isIdle: ({ run }) => run.queued?.released === true,
  },
  replan: {
    refusal({ run, tasks }) {
      if (run.cancelled) return CANCELLED
      if (run.approved === null) return 'No plan is under way. Refine the one in review instead.'
      return (
        beingUndone(tasks).size > 0 &&
        'An undo has not landed yet, and a new plan would drop it. Let it land, or skip it, first.'
      )
    },
    isIdle: ({ run }) => run.replan !== null,
  },
  keepPlan: {
    refusal({ run, conductor: { state, received } }) {
      if (run.cancelled) return CANCELLED
      if (!isReplanning(run)) return 'The run is not being planned again.'
      const isAnswered = run.approved === null && (state === 'persist' || received !== null)
      return isAnswered && 'The review of the new plan has just been answered. Nothing was done.'
    },
    isIdle: ({ run }) => run.keepPlan,
  },
  stopRefining: {
    refusal: ({ run, conductor }) =>
      run.cancelled ? CANCELLED : !isRefining(conductor) && 'The plan is not being refined.',
    isIdle: ({ run }) => run.stopRefining || run.keepPlan,
  },
  updateFromBase: {
    refusal(facts) {
      if (facts.run.base.branch === null) return 'The run has no base branch to update from.'
      if (facts.run.queued) return 'The run has not begun. It starts from its base as that then is.'
      if (facts.tasks.some((task) => mergeOf(task) && isOpen(task)))
        return 'An update is under way.'
      return whyNoMoreTasks(facts)
    },
  },
  deliver: {
    refusal({ run, status, pullRequest }) {
      if (run.head === run.base.commit) return 'Nothing has landed yet.'
      if (!hasEnded(status)) return 'The run is still at work. Let it end, or cancel it, first.'
      // A pull request keeps the work until the undo is pushed.
      if (isEmpty(outlookOf(run)) && !pullRequest)
        return 'All its work was undone, so there is nothing to deliver.'
      return run.delivery?.state === 'working' && 'A delivery is under way.'
    },
  },
  follow: {
    refusal: ({ run, pullRequest }) =>
      pullRequest ? run.cancelled && CANCELLED : 'The run has no pull request. Open one first.',
    isIdle: ({ pullRequest }) => !!pullRequest?.following || pullRequest?.seen?.state === 'merged',
  },
  retarget: {
    refusal({ run, tasks }) {
      if (run.queued) return 'The run is queued. Change its target once it has begun.'
      if (tasks.some((task) => mergeOf(task) && isOpen(task))) return 'An update is under way.'
      return run.delivery?.state === 'working' && 'A delivery is under way.'
    },
  },
  archive: { isIdle: ({ run, status }) => !hasEnded(status) && !run.archived },
  cancel: {
    refusal: ({ status }) =>
      status === 'done' && 'The run has finished, so there is nothing to cancel.',
    // A run whose planner failed counts as failed, and still waits for a person.
    isIdle: ({ run, status }) => run.cancelled || (hasEnded(status) && run.approved !== null),
  },
  delete: {
    refusal: ({ settled }) => !settled && AT_WORK,
  },
}

export const AT_WORK = 'The run is at work. Pause or cancel it, and delete it once it has stopped.'

function whyNotResume(facts: Facts): string | false {
  const { run, tasks, status, conductor } = facts
  const isClosing = run.report?.state === 'working' || run.delivery?.state === 'working'
  if (facts.ceiling && !run.trouble) return `${ceilingInWords(facts.ceiling)} Raise it to go on.`
  if (run.queued && status === 'paused' && !run.paused && !run.trouble)
    return 'The run is not stopped: it waits for its start.'
  if (run.trouble || status === 'paused' || (run.paused && isClosing)) return false
  if (run.cancelled && run.report?.state !== 'working') return CANCELLED
  if (run.baseline === 'failed' || conductor.status === 'needs-human') return false
  if (blocksToProbe(facts).length > 0) return false
  if (status === 'done') return 'The run has finished, so there is nothing to resume.'
  if (!hasEnded(status)) return 'The run is not stopped, so there is nothing to resume.'
  return (
    !tasks.some(hasFailed) &&
    (tasks.some(isUndone)
      ? 'No task is left to do. Retry one that was undone, or re-plan.'
      : 'Every task has landed or was skipped. Retry a skipped task, or re-plan.')
  )
}

/** What is unmet may be the very thing that an open task is about to do. */
export const whyNoFixes = (rows: Pick<RunRows, 'run' | 'tasks'>): string | false =>
  whyNoMoreTasks(rows) ||
  (rows.tasks.some(isOpen) && 'Tasks are still open. Let the run end first.') ||
  (rows.run.report?.state === 'working' && 'The closing report is being written. Wait for it.')

export const offersOf = (facts: Facts): RunAction[] =>
  runActionSchema.options.filter(
    (action) => !RULES[action].refusal?.(facts) && !RULES[action].isIdle?.(facts),
  )

export function refusalOf(
  tools: Tools<'store' | 'engine'>,
  runId: string,
  action: RunAction,
): string | null {
  const { status, settled } = requireSummary(tools.store, runId)
  const conductor = conductorOf(tools, runId)
  const facts = { ...readRunRows(tools.store, runId), status, settled, conductor }
  return RULES[action].refusal?.(facts) || null
}

export function requireAllowed(
  tools: Tools<'store' | 'engine'>,
  runId: string,
  action: RunAction,
): void {
  const refusal = refusalOf(tools, runId, action)
  if (refusal) throw new InputError(refusal)
}
