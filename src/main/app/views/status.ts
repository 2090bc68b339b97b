import { PROVIDER_NAMES } from '../../../shared/settings.ts'
import { wishInBrief } from '../../../shared/views/permission.ts'
import { pullRequestInBrief } from '../../../shared/views/pull-request.ts'
import type { RunStatus } from '../../../shared/views/run.ts'
import { countLanded } from '../../../shared/views/undo.ts'
import { count, quoteTitle } from '../../../shared/wording.ts'
import type { ReviewAnswer, ReviewRequest } from '../../conductor/review.ts'
import type { ConductorState } from '../../conductor/state.ts'
import { pullRequestView } from '../../delivery/pull-request/findings.ts'
import { isMerged, outlookOf } from '../../delivery/target/current.ts'
import { hasEnded, type Run } from '../../engine/run.ts'
import type { Downbeat } from '../../planning/conductor-state.ts'
import { blocksInTheWay, closedBy, obstacleTo } from '../../runs/obstacles.ts'
import { canGoOn, type RunRows } from '../../runs/run-rows.ts'
import type { BlockRow } from '../../store/rows/provider.ts'
import { isUndo, type TaskRow } from '../../store/rows/task.ts'
import { waveCountOf } from '../../tasks/graph.ts'
import { taskOfOwner } from '../../tasks/review/owner.ts'
import {
  hasFailed,
  hasLanded,
  isActive,
  isHeld,
  isOpen,
  isUndone,
  liveRequestOf,
  waitsToStart,
} from '../../tasks/state.ts'
import { queueHeadline } from './queue-notice.ts'

export interface Standing {
  status: RunStatus
  headline: string
  attention?: TaskRow
}

const SCORING = 'Scoring the plan'

export const openReview = ({ wait, received }: Run): string | null =>
  wait?.name === 'review' && !received ? wait.id : null

export const blockNeedsPerson = ({ cause, probeAt, asked }: BlockRow): boolean =>
  cause !== 'limit' && probeAt === null && !asked

/** A run's status is derived from its rows, and never set. */
export function standingOf(
  rows: RunRows,
  conductor: Run,
  readState: () => ConductorState<Downbeat>,
  settled: boolean,
): Standing {
  const { run, tasks } = rows
  if (run.cancelled) {
    const rejected = conductor.state === 'rejected'
    return {
      status: 'cancelled',
      headline: delivered(rows) ?? (rejected ? 'Plan rejected' : 'Cancelled'),
    }
  }
  // A task that is retried, and fails again, halts a graph that has already moved on to a later wave.
  const isOver = hasEnded(conductor) || (settled && Number.isFinite(rows.failedWave))
  const isAtRest = !canGoOn(rows) && run.tipSeen
  if (run.approved !== null && !run.replan && isOver && isAtRest) return ending(rows)
  if (run.trouble) return { status: 'paused', headline: run.trouble.title }
  if (rows.ceiling) return { status: 'paused', headline: 'The token ceiling is reached' }
  if (run.paused)
    return { status: 'paused', headline: tasks.length > 0 ? `Paused · ${landed(tasks)}` : 'Paused' }

  const standing =
    run.approved === null || run.replan
      ? whilePlanning(rows, conductor, readState)
      : whileRunning(rows)
  // A plan that is brought, and needs no review, is as good as approved.
  const isApproved =
    (run.approved !== null && !run.replan) ||
    standing.status === 'running' ||
    (standing.headline === SCORING && !run.settings.requireReview)
  if (run.queued && isApproved) return { status: 'paused', headline: queueHeadline(rows) }
  const isStuck = settled && (standing.status === 'running' || standing.status === 'planning')
  return isStuck ? { status: 'needs-human', headline: 'Nothing can start' } : standing
}

function whilePlanning(
  rows: RunRows,
  conductor: Run,
  readState: () => ConductorState<Downbeat>,
): Standing {
  if (rows.run.keepPlan) return { status: 'planning', headline: 'Going back to the earlier plan' }
  if (rows.run.replan) return { status: 'planning', headline: 'Planning the rest again' }
  if (conductor.wait && openReview(conductor)) {
    // The engine hands back the detail that the review state gave it.
    const { score } = conductor.wait.detail as ReviewRequest<Downbeat>
    return { status: 'review', headline: `Plan ready · score ${score.parallelizationScore}` }
  }
  if (rows.run.stopRefining) return { status: 'planning', headline: 'Going back to review' }
  if (conductor.status === 'needs-human' && conductor.resumeAt !== 'refine') {
    return { status: 'failed', headline: 'No plan could be made' }
  }
  const standing = onTheWay(conductor, readState())
  return (standing.status === 'planning' && whileBlocked(rows)) || standing
}

/** Between two waits a run stands where it is heading, so an answer shows before a driver acts on it. */
function onTheWay({ state: node, received }: Run, state: ConductorState<Downbeat>): Standing {
  // The engine stores only an answer that the review's schema has passed.
  const action = node === 'review' && received ? (received.payload as ReviewAnswer).action : null
  if (action === 'approve' || node === 'persist') return { status: 'running', headline: 'Starting' }
  if (action === 'reject' || node === 'rejected')
    return { status: 'cancelled', headline: 'Plan rejected' }
  if (action === 'edit' || (!action && node === 'review' && state.stopReason === 'edited'))
    return { status: 'review', headline: 'Saving your edits' }
  if (action === 'refine' || node === 'refine' || state.iterations > 0)
    return { status: 'planning', headline: 'Refining the plan' }
  const isBrought = state.versions[state.current - 1]?.origin === 'brought'
  return { status: 'planning', headline: isBrought ? SCORING : 'Planning' }
}

function whileRunning(rows: RunRows): Standing {
  const { run, tasks, slots } = rows
  if (run.baseline === 'failed')
    return { status: 'needs-human', headline: 'Checks fail before any change' }
  // An agent that waits in mid-turn comes first, since its time runs.
  for (const task of tasks) {
    const request = liveRequestOf(task)
    if (!request) continue
    const headline = `${task.task.title} asks to ${wishInBrief(request).replaceAll('`', '')}`
    return { status: 'needs-human', headline, attention: task }
  }
  const held = tasks.find(isHeld)
  if (held)
    return { status: 'needs-human', headline: `${held.task.title} needs you`, attention: held }

  const parked = new Set(
    slots.flatMap(({ id, agent, granted }) =>
      agent && !granted && closedBy(rows, agent) ? taskOfOwner(id) : [],
    ),
  )
  const isWorking = tasks.some((task) => isActive(task) && !parked.has(task.id))
  const blocked = whileBlocked(rows)
  if (blocked && (!isWorking || blocked.status === 'needs-human')) return blocked
  if (
    !isWorking &&
    tasks.some((task) => waitsToStart(task) && obstacleTo(rows, task)?.kind === 'reserve')
  ) {
    return { status: 'limited', headline: `Keeping your reserve · ${landed(tasks)}` }
  }
  if (rows.hindrance)
    return { status: 'running', headline: `Waiting for a worker · ${landed(tasks)}` }
  const waves = waveCountOf(tasks)
  const wave = Math.min(waves - 1, ...tasks.filter(isOpen).map(({ wave }) => wave))
  return { status: 'running', headline: `Wave ${wave + 1} of ${waves} · ${landed(tasks)}` }
}

function whileBlocked(rows: RunRows): Standing | undefined {
  const blocks = [...blocksInTheWay(rows).keys()]
  const block = blocks.find(blockNeedsPerson) ?? blocks.find(({ cause }) => cause !== 'fault')
  if (!block) return undefined
  return {
    status: blockNeedsPerson(block) ? 'needs-human' : 'limited',
    headline: blockTitle(block).slice(0, -1),
  }
}

export function blockTitle({ provider, cause, window, family }: BlockRow): string {
  const name = PROVIDER_NAMES[provider]
  return {
    limit: `${name}'s ${window ?? 'usage'} limit${family ? ` for ${family}` : ''} is reached.`,
    fault: `${name} is not answering.`,
    'sign-in': `${name} needs you to sign in.`,
    billing: `${name} was stopped before it could bill you.`,
    breaker: `${name} fails before it starts.`,
  }[cause]
}

function ending(rows: RunRows): Standing {
  const { failedWave } = rows
  const failed = rows.tasks.find(hasFailed)
  const tasks = counted(rows.tasks)
  const headline = delivered(rows)
  if (!failed && tasks.every(hasLanded)) {
    return { status: 'done', headline: headline ?? `${count(tasks.length, 'task')} landed` }
  }
  const halted = Number.isFinite(failedWave) || (failed && !tasks.some(hasLanded))
  return {
    status: halted ? 'failed' : 'partial',
    headline: headline ?? (halted && failed ? `${failed.task.title} failed` : landed(tasks)),
    attention: failed,
  }
}

function delivered({ run, pullRequest, tasks }: RunRows): string | undefined {
  const { delivery, head } = run
  const outlook = outlookOf(run)
  const isProposed = delivery?.url && delivery.head === head && pullRequest
  // A pull request that is followed says more, whatever a local branch has.
  if (isMerged(run) && !(isProposed && pullRequest.following))
    return outlook?.within ? `Merged into ${quoteTitle({ title: outlook.within })}` : 'Merged'
  if (!isProposed || (pullRequest.seen?.state === 'merged' && outlook?.reverts.length))
    return undefined
  return pullRequestInBrief(pullRequestView(pullRequest, tasks))
}

/** An undo is no part of the work that was asked for. */
const counted = (tasks: TaskRow[]): TaskRow[] => tasks.filter((task) => !isUndo(task))

const landed = (tasks: TaskRow[]): string =>
  countLanded(counted(tasks).map((task) => ({ landed: hasLanded(task), undone: isUndone(task) })))
