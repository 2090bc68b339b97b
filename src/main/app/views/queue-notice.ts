import { placeInWords } from '../../../shared/views/queue.ts'
import type { Notice, RunStatus } from '../../../shared/views/run.ts'
import { listInProse, quoteTitle } from '../../../shared/wording.ts'
import { describeFailure } from '../../checks/execute.ts'
import { holdUpOf } from '../../runs/queue/waiting.ts'
import type { RunRows } from '../../runs/run-rows.ts'

type Parts = Pick<Notice, 'title' | 'detail'> & Partial<Notice>

/** "Starts after “Add a cart”", or "Waits for “Add a cart”, which failed". */
export function queueHeadline(rows: RunRows): string {
  const { queued } = rows.run
  const { after = null, at = null } = queued ?? {}
  const holdUp = holdUpOf(rows)
  if (after && holdUp) return `Waits for ${quoteTitle(after)}, which ${holdUp}`
  if (queued?.released || (!after && at === null)) return 'Starting'
  return `Starts ${placeInWords({ after, at }, rows.now)}`
}

/** What a queued run waits for, and where it will start from. */
export function queueNotice(rows: RunRows, status: RunStatus): Parts | null {
  const { run, now, predecessor } = rows
  const { queued } = run
  if (!queued || queued.released || (!queued.after && queued.at === null)) return null
  const { after, at } = queued
  const own = run.base.branch ?? run.base.commit.slice(0, 7)
  const isStuck = holdUpOf(rows) !== null
  const isLost = isStuck && (!predecessor || predecessor.status === 'cancelled')
  const failures = run.baseline === 'failed' ? run.baselineFailures : []
  const from = run.startedFrom
    ? 'from the work that it builds on'
    : `from ${after ? 'that run’s branch' : own} as it then is`
  const sentences = [
    isLost
      ? `Nothing starts until you decide. Started now, it builds on ${predecessor ? 'what the runs before it have landed' : own}.`
      : after
        ? `It starts once that run is done${at !== null && at > now ? ', at the earliest {until}' : ''}, ${from}.`
        : `It starts {until}, ${from}.`,
    after && !isLost && 'Started now, it builds on what the runs before it have landed so far.',
    status !== 'paused' && 'Its plan must be approved first.',
    failures.length > 0 &&
      `${listInProse(failures.map(describeFailure))} on the base as it is today, and will be tried again at the start.`,
  ]
  return {
    tone: isLost || (isStuck && predecessor?.status === 'failed') ? 'broken' : 'waiting',
    title: `${queueHeadline(rows)}.`,
    detail: sentences.filter(Boolean).join(' '),
    until: at,
    checkId: failures[0]?.checkId ?? null,
    actions: [
      { kind: 'queue', label: 'Change the start' },
      { kind: 'start-now', label: 'Start now' },
    ],
  }
}
