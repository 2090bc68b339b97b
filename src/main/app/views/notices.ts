import { describeOpenings } from '../../../shared/sandbox.ts'
import { PROVIDER_NAMES } from '../../../shared/settings.ts'
import { wishInBrief } from '../../../shared/views/permission.ts'
import { hasEnded, type Notice, type RunAction, type RunStatus } from '../../../shared/views/run.ts'
import { holdInBrief } from '../../../shared/views/task.ts'
import { count, listInProse, quoteTitle } from '../../../shared/wording.ts'
import { isClosed, probeTime } from '../../capacity/blocks.ts'
import { type Ceiling, ceilingInWords } from '../../capacity/tokens.ts'
import { describeFailure } from '../../checks/execute.ts'
import type { Run } from '../../engine/run.ts'
import { blocksInTheWay, obstacleTo } from '../../runs/obstacles.ts'
import type { RunRows } from '../../runs/run-rows.ts'
import { standIn } from '../../runs/switch-provider.ts'
import type { BlockRow } from '../../store/rows/provider.ts'
import { hasFailed, holdOf, isHeld, liveRequestOf, waitsToStart, whyOf } from '../../tasks/state.ts'
import { queueNotice } from './queue-notice.ts'
import { blockNeedsPerson, blockTitle, openReview } from './status.ts'

type Action = Notice['actions'][number]

const RESUME: Action = { kind: 'resume', label: 'Resume' }
const RESUME_NOW: Action = { kind: 'resume', label: 'Resume now' }
const TRY_AGAIN: Action = { kind: 'resume', label: 'Try again' }
const CANCEL: Action = { kind: 'cancel', label: 'Cancel run' }
const SETTINGS: Action = { kind: 'open-settings', label: 'Settings' }
const CHECK_HERE: Action = { kind: 'check-here', label: 'Run the checks here' }
const REPLAN: Action = { kind: 'replan', label: 'Re-plan the rest' }
const KEEP_PLAN: Action = { kind: 'keep-plan', label: 'Keep the earlier plan' }

const RULED_BY: Partial<Record<Action['kind'], RunAction>> = {
  resume: 'resume',
  replan: 'replan',
  'keep-plan': 'keepPlan',
  cancel: 'cancel',
  queue: 'queue',
  'start-now': 'startNow',
}

export const notice = (
  id: string,
  parts: Pick<Notice, 'title' | 'detail'> & Partial<Notice>,
): Notice => ({
  id,
  tone: 'waiting',
  until: null,
  provider: null,
  taskId: null,
  checkId: null,
  actions: [],
  ...parts,
})

/** Every wait says why, until when, and what the conductor can do about it. */
export function noticesOf(
  rows: RunRows,
  conductor: Run,
  status: RunStatus,
  offers: RunAction[],
): Notice[] {
  const isOffered = ({ kind }: Action): boolean =>
    !RULED_BY[kind] || offers.includes(RULED_BY[kind])
  return [...waitsOf(rows, conductor, status), ...untold(rows)].map((wait) => ({
    ...wait,
    actions: wait.actions.filter(isOffered),
  }))
}

function waitsOf(rows: RunRows, conductor: Run, status: RunStatus): Notice[] {
  const { run } = rows
  const blocks = [...blocksInTheWay(rows)].map(([block, tasks]) =>
    blockNotice(rows, block, tasks.length),
  )
  if (run.trouble) return [notice('trouble', { ...run.trouble, tone: 'broken', actions: [RESUME] })]
  if (rows.ceiling) return [ceiling(rows.ceiling)]
  if (run.cancelled) return blocks
  const place = hasEnded(status) ? null : queueNotice(rows, status)
  const queued = place ? [notice('queued', place)] : []
  if (status === 'paused' && !run.paused) return queued
  if (status === 'paused') {
    const detail = 'No agent is running. Each goes on in its own session when you resume.'
    return [notice('paused', { title: 'The run is paused.', detail, actions: [RESUME] }), ...queued]
  }
  return [
    ...requests(rows),
    planner(rows, conductor),
    ...queued,
    place ? null : baseline(rows),
    workers(rows),
    ...blocks,
    reserve(rows),
    held(rows),
    failed(rows, status),
  ].filter((entry) => entry !== null)
}

const ceiling = (reached: Ceiling): Notice =>
  notice('ceiling', {
    title: 'The token ceiling is reached.',
    detail: `${ceilingInWords(reached)} It is paused, and its work is saved.`,
    actions: [CANCEL, { kind: 'raise-ceiling', label: 'Raise the ceiling' }],
  })

function untold({ run: { notifyFailure }, settings }: RunRows): Notice[] {
  if (notifyFailure?.command !== settings.notifyCommand) return []
  const detail = `${notifyFailure.text} The run is not affected.`
  return [notice('notify', { title: 'The notify command failed.', detail, actions: [SETTINGS] })]
}

function planner({ run }: RunRows, conductor: Run): Notice | null {
  if (run.refineFailure && openReview(conductor)) {
    const detail = `${run.refineFailure} The plan is as it was.`
    return notice('refine', { tone: 'broken', title: 'The refinement failed.', detail })
  }
  if (conductor.status !== 'needs-human' || conductor.resumeAt === 'refine') return null
  const title =
    conductor.resumeAt === 'generate' ? 'No plan could be made.' : 'The plan could not be started.'
  return notice('planner', {
    tone: 'broken',
    title,
    detail: conductor.detail ?? '',
    actions: [CANCEL, KEEP_PLAN, TRY_AGAIN],
  })
}

function baseline({ run }: RunRows): Notice | null {
  const { baseline, baselineFailures, base, settings } = run
  const [first] = baselineFailures
  if (baseline !== 'failed' || !first) return null
  const blocked = baselineFailures.flatMap((failure) => failure.blocked ?? [])
  const { worker } = first
  const advice = worker
    ? `That was on the worker ${worker}, which may lack a tool or a file. No task starts until you decide.`
    : 'No task starts until you decide. If a commit is needed to mend it, start a new run after that.'
  return notice('baseline', {
    tone: 'broken',
    title: `${listInProse(baselineFailures.map(describeFailure))} on ${base.branch ?? 'the base commit'}, before any change.`,
    detail:
      blocked.length > 0
        ? `The sandbox blocked ${describeOpenings(blocked)}. No task starts until you decide.`
        : advice,
    checkId: first.checkId,
    actions: [
      CANCEL,
      {
        kind: 'drop-checks',
        label: `Go on without ${baselineFailures.length > 1 ? 'them' : 'it'}`,
      },
      ...(worker && settings.temporal !== null ? [CHECK_HERE] : []),
      TRY_AGAIN,
      ...(blocked.length > 0 ? [{ kind: 'allow' as const, label: 'Allow for this run' }] : []),
    ],
  })
}

function workers({ hindrance }: RunRows): Notice | null {
  return hindrance ? notice('workers', { ...hindrance, actions: [CHECK_HERE] }) : null
}

function blockNotice(rows: RunRows, block: BlockRow, tasks: number): Notice {
  const { settings, now } = rows
  const { provider, cause, resetsAt } = block
  const probeAt = probeTime(block, settings.autoResume)
  const trying = !isClosed(block, settings.autoResume, now)
  const until = probeAt ?? resetsAt
  const other = standIn(rows, provider)
  const sentences = [
    block.stillHolds &&
      (cause === 'limit' ? 'The limit still holds.' : 'Another try changed nothing.'),
    outlook(block, probeAt, now, tasks),
    tasks > 0 && `${tasks > 1 ? 'Their' : 'Its'} work is saved.`,
  ]
  return notice(`block:${block.id}`, {
    tone: blockNeedsPerson(block) ? 'broken' : 'waiting',
    title: blockTitle(block),
    detail: trying ? 'Trying it again with one agent.' : sentences.filter(Boolean).join(' '),
    until: until !== null && until > now ? until : null,
    provider,
    actions: [
      ...(cause === 'billing' ? [SETTINGS] : []),
      ...(other
        ? [{ kind: 'switch' as const, label: `Continue on ${PROVIDER_NAMES[other]}` }]
        : []),
      ...(trying ? [] : [RESUME_NOW]),
    ],
  })
}

/** What happens next, and when. */
function outlook(block: BlockRow, probeAt: number | null, now: number, tasks: number): string {
  const { cause, resetsAt } = block
  // A CLI's own words often have no full stop.
  const message = block.message.replace(/(?<![.!?)])$/, '.')
  if (cause === 'limit' && probeAt === null) {
    const reset =
      resetsAt === null ? message : resetsAt > now ? 'It resets {until}.' : 'It has reset since.'
    return `${reset} Auto-resume is off, so nothing goes on until you resume.`
  }
  if (probeAt === null) return message
  if (cause !== 'limit' || resetsAt === null) return `${message} The next try is {until}.`
  const who = tasks === 0 ? 'The run' : count(tasks, 'task')
  return `${who} ${tasks > 1 ? 'continue by themselves' : 'continues by itself'} {until}.`
}

function reserve(rows: RunRows): Notice | null {
  if (rows.settings.reservePercent === 0) return null
  const obstacle = rows.tasks
    .map((task) => (waitsToStart(task) ? obstacleTo(rows, task) : null))
    .find((obstacle) => obstacle?.kind === 'reserve')
  if (!obstacle) return null
  const { provider, window, until } = obstacle
  return notice('reserve', {
    title: `${PROVIDER_NAMES[provider]}'s ${window} window is down to your reserve of ${rows.settings.reservePercent}%.`,
    detail: 'Running tasks finish. New ones start {until}.',
    until,
    provider,
    actions: [SETTINGS],
  })
}

function requests({ tasks }: RunRows): Notice[] {
  return tasks.flatMap((task) => {
    const request = liveRequestOf(task)
    if (!request) return []
    return notice(`request:${request.id}`, {
      title: `${quoteTitle(task.task)} asks to ${wishInBrief(request)}.`,
      detail: 'With no answer the task is parked {until}.',
      until: request.until,
      taskId: task.task.id,
      actions: [{ kind: 'open-task', label: 'Answer' }],
    })
  })
}

function held({ tasks }: RunRows): Notice | null {
  const [first, ...others] = tasks.filter((task) => isHeld(task) && !liveRequestOf(task))
  if (!first) return null
  const more =
    others.length > 0
      ? `, and so ${others.length > 1 ? 'do' : 'does'} ${count(others.length, 'other task')}`
      : ''
  const hold = holdOf(first)
  return notice('held', {
    title: `${quoteTitle(first.task)} needs you${more}.`,
    detail: hold ? holdInBrief(hold) : '',
    taskId: first.task.id,
    actions: [{ kind: 'open-task', label: 'Open task' }],
  })
}

function failed({ run, tasks }: RunRows, status: RunStatus): Notice | null {
  const all = tasks.filter(hasFailed)
  const [first] = all
  if (!first || run.approved === null || (status !== 'failed' && status !== 'partial')) return null
  return notice('failed', {
    tone: 'broken',
    title: `${listInProse(
      all.map(({ task }) => quoteTitle(task)),
      2,
    )} failed.`,
    detail: whyOf(first) ?? '',
    taskId: first.task.id,
    actions: [REPLAN, { kind: 'open-task', label: 'Open task' }, TRY_AGAIN],
  })
}
