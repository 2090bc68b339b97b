import { hasEnded, needsYou, type RunSummary } from './views/run.ts'
import { count, quoteTitle } from './wording.ts'

const DAY_MS = 24 * 3_600_000

/** What a conductor comes back to. A run that has begun is in at most one list. */
export interface Morning {
  needsYou: RunSummary[]
  /** Oldest first, which is the order for a stack. */
  ready: RunSummary[]
  /** Ended in the last day of work, and nothing is left to do. */
  finished: RunSummary[]
  atWork: RunSummary[]
  /** Of the runs that ended in the last day of work, and those that have not ended. */
  cost: { runs: number; ended: number; tokens: number; since: number | null }
  notifyFailure: string | null
}

/** The last day of work ends with the latest run, so Monday morning shows Friday night. */
export function morningOf(all: readonly RunSummary[], notifyCommand: string): Morning {
  const runs = all
    .filter(({ archived }) => !archived)
    .sort((a, b) => (b.endedAt ?? b.createdAt) - (a.endedAt ?? a.createdAt))
  const latest = runs.find(({ endedAt }) => endedAt !== null)?.endedAt ?? 0
  const isRecent = ({ endedAt }: RunSummary): boolean =>
    endedAt === null || endedAt > latest - DAY_MS
  const recent = runs.filter(isRecent)
  const ended = recent.filter(({ endedAt }) => endedAt !== null)

  const lists = Object.groupBy(runs, (run) => {
    const { status, digest, queued } = run
    if (needsYou(run)) return 'needsYou'
    if (!hasEnded(status)) return queued && status === 'paused' ? 'queued' : 'atWork'
    const work = digest?.work
    if (status === 'done' && work?.target && work.state !== 'delivered') return 'ready'
    return isRecent(run) ? 'finished' : 'older'
  })
  const untold = recent.find(({ digest }) => digest?.notifyFailure?.command === notifyCommand)
  return {
    needsYou: lists.needsYou ?? [],
    ready: lists.ready?.toReversed() ?? [],
    finished: lists.finished ?? [],
    atWork: lists.atWork ?? [],
    cost: {
      runs: recent.length,
      ended: ended.length,
      tokens: recent.reduce((sum, { digest }) => sum + (digest?.tokens ?? 0), 0),
      since: ended.at(-1)?.endedAt ?? null,
    },
    notifyFailure: untold
      ? `The notify command failed for ${quoteTitle(untold)}. ${untold.digest?.notifyFailure?.text}`
      : null,
  }
}

/** "2 need you · 1 ready to merge · 3 queued". */
export function morningInBrief(
  { needsYou: needy, ready, atWork }: Morning,
  queued: number,
): string {
  const parts = [
    needy.length > 0 && count(needy.length, 'run needs you', 'runs need you'),
    ready.length > 0 && `${ready.length.toLocaleString('en-US')} ready to merge`,
    atWork.length > 0 && `${atWork.length} at work`,
    queued > 0 && `${queued} queued`,
  ].filter(Boolean)
  return parts.length > 0 ? parts.join(' · ') : 'Nothing needs you'
}

/** What stands beside a run's title in the overview. */
export function lineOf({ digest, headline, status }: RunSummary): string {
  if (digest?.need) return digest.need
  if (!digest?.work) return headline
  const { state, target, headline: verdict } = digest.work
  const next = state === 'delivering' ? 'being delivered to' : 'merges into'
  const isReady = status === 'done' && state !== 'delivered' && target !== null
  return [headline, verdict, ...(isReady ? [`${next} ${target}`] : [])].join(' · ')
}
