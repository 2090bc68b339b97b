import type { Digest } from '../../../shared/views/digest.ts'
import { hasEnded, needsPerson, type Notice, type RunSummary } from '../../../shared/views/run.ts'
import { listInProse } from '../../../shared/wording.ts'
import { readFacts } from '../../delivery/report/facts.ts'
import { outcomeOf } from '../../delivery/report/outcome.ts'
import { trace } from '../../delivery/report/trace.ts'
import { deliveryOf, isMerged, outlookOf } from '../../delivery/target/current.ts'
import type { Run } from '../../engine/run.ts'
import { isReplanning } from '../../runs/drive/planner.ts'
import { holdUpOf } from '../../runs/queue/waiting.ts'
import type { RunRows } from '../../runs/run-rows.ts'
import type { Tools } from '../../store/tools.ts'
import { hasFailed } from '../../tasks/state.ts'
import { noticesOf } from './notices.ts'

const LONGEST_NEED = 300

type Listed = Pick<RunSummary, 'status' | 'headline' | 'settled' | 'endedAt' | 'queued'>

export function digestOf(
  tools: Tools<'store' | 'engine'>,
  rows: RunRows,
  conductor: Run,
  listed: Listed,
): Digest {
  const { id, head, base, approvedAt, notifyFailure } = rows.run
  const { status, endedAt } = listed
  const work = hasEnded(status) && head !== base.commit ? workOf(tools, rows) : null
  const need = needOf(rows, conductor, listed, work)
  return {
    tokens: tools.store.calls.of(id).reduce((sum, { tokens }) => sum + tokens, 0),
    tookMs: work && approvedAt !== null && endedAt !== null ? endedAt - approvedAt : null,
    need: need && shorten(need),
    work,
    notifyFailure,
  }
}

function workOf(tools: Tools<'store' | 'engine'>, { run }: RunRows): Digest['work'] {
  const facts = readFacts(tools, run)
  const { verdict, headline } = outcomeOf(facts, trace(facts))
  const { delivery, head, base } = run
  const isProposed = !!delivery?.url && delivery.head === head
  const isDelivered = isMerged(run) || isProposed
  const state = delivery?.state === 'working' ? 'delivering' : isDelivered ? 'delivered' : 'open'
  return { verdict, headline, state, target: outlookOf(run)?.target ?? base.branch }
}

function needOf(
  rows: RunRows,
  conductor: Run,
  listed: Listed,
  work: Digest['work'],
): string | null {
  const { status, headline, queued } = listed
  const { head, paused, trouble } = rows.run
  const delivery = deliveryOf(rows.run)
  if (status === 'cancelled' || work?.state === 'delivering') return null
  if (work?.state === 'delivered' && !hasFailedSince(rows)) return null
  if (status === 'review') return `${headline}. It waits for your review.`
  if (work && delivery?.state === 'refused' && delivery.head === head)
    return `Not delivered. ${delivery.message}`
  if (status === 'done') return work && whyNotReady(rows, work)
  const isBroken = trouble !== null || !!rows.ceiling
  if (status === 'paused' && queued && !paused && !isBroken) {
    // While the run before it can still be done, that one is what needs a person.
    const isLost = !rows.predecessor || hasEnded(rows.predecessor.status)
    return isLost && holdUpOf(rows) ? `${headline}.` : null
  }
  if (status === 'paused' && !isBroken) return `${headline}. It waits to be resumed.`
  if (!needsPerson(listed) && !hasEnded(status) && !isBroken && !rows.lacksWorkers) return null
  const notices = noticesOf(rows, conductor, status, []).filter(
    ({ id }) => id !== 'queued' && id !== 'notify',
  )
  const notice = notices.find(({ tone, taskId }) => tone === 'broken' || taskId) ?? notices[0]
  return notice ? inWords(notice) : `${headline}.`
}

/** Whoever delivers a run has accepted how its plan ended, but not a follow-up or re-plan that fails. */
const hasFailedSince = ({ run, tasks }: RunRows): boolean =>
  isReplanning(run) || tasks.some((task) => hasFailed(task) && task.origin.kind !== 'plan')

function whyNotReady({ run }: RunRows, work: NonNullable<Digest['work']>): string | null {
  const outlook = outlookOf(run)
  if (work.verdict === 'unmet') return `${work.headline}.`
  if (outlook?.state === 'missing') return `There is no branch ${outlook.target} to merge into.`
  if (!outlook?.conflicts.length) return null
  return `It conflicts with ${outlook.target} in ${listInProse(outlook.conflicts)}.`
}

/** A countdown would be stale by the time that it is read. */
const inWords = ({ title, detail }: Notice): string =>
  `${title} ${detail.replace(/[^.]*\{until\}[^.]*\./, '').trim()}`.trim()

function shorten(text: string): string {
  const letters = Array.from(text.replace(/\s+/g, ' '))
  return letters.length > LONGEST_NEED
    ? `${letters.slice(0, LONGEST_NEED - 1).join('')}…`
    : letters.join('')
}
