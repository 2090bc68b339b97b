import { isDeepStrictEqual } from 'node:util'
import { count } from '../../../shared/wording.ts'
import { runIsHalted, whileWanted } from '../../capacity/halts.ts'
import { readPullRequest } from '../../forge/read-pull-request.ts'
import { ForgeError, type Gh } from '../../forge/run-gh.ts'
import { reconcileHead } from '../../landing/head.ts'
import type { Control } from '../../process/control.ts'
import { recordEvent } from '../../store/history.ts'
import type { PullRequestRow } from '../../store/rows/pull-request.ts'
import type { Store } from '../../store/store.ts'
import type { Tools } from '../../store/tools.ts'
import { appendTask, whyNoMoreTasks } from '../../tasks/append.ts'
import { tasksOf } from '../../tasks/rows.ts'
import { draftChosen, type Drafted, draftTasks } from './drafts.ts'
import { recordMerge } from './merged.ts'
import { pushRun } from './push.ts'
import { endFollowing, recordDelivery } from './record.ts'
import { replyToThreads } from './replies.ts'

/** The wait after a look, by the number of looks in a row that brought nothing. */
const WAITS_MS = [30, 60, 60, 120, 300].map((seconds) => seconds * 1000)

type Looked =
  | { kind: 'level' | 'working' | 'halted' }
  | { kind: 'hindered'; why: string; retryAfterMs?: number | null }
  | { kind: 'over'; why: string; failed?: boolean }

/**
 * One look at a run's pull request. If the run is at rest, it also pushes what has landed, replies,
 * and makes tasks of what is new. It never merges.
 */
export async function lookAtPullRequest(
  tools: Tools,
  runId: string,
  { atRest, signal }: { atRest: boolean; signal: AbortSignal },
): Promise<void> {
  const { store } = tools
  const before = store.pullRequests.require(runId)
  const halted = (): boolean =>
    runIsHalted(store.runs.require(runId)) || !store.pullRequests.require(runId).following
  const control = { signal, halted }
  const looked = await whileWanted<Looked>(store, control, { kind: 'halted' }, async (signal) => {
    const context = { cwd: store.runs.require(runId).repo.root, env: await tools.env, signal }
    try {
      const { state } = await read(context, store, runId)
      if (state === 'merged') return { kind: 'over', why: await recordMerge(store, runId) }
      if (state === 'closed') return { kind: 'over', why: 'It was closed.' }
      return atRest ? await act(tools, runId, context, control) : { kind: 'working' }
    } catch (error) {
      if (!(error instanceof ForgeError)) throw error
      if (error.kind === 'refused') return { kind: 'over', why: error.message, failed: true }
      return { kind: 'hindered', why: error.message, retryAfterMs: error.retryAfterMs }
    }
  })
  store.atomically(() => conclude(store, before, looked))
}

async function read(
  context: Gh,
  store: Store,
  runId: string,
): Promise<NonNullable<PullRequestRow['seen']>> {
  const state = await readPullRequest(context, store.pullRequests.require(runId).url)
  const seen = { ...state, at: store.now() }
  store.pullRequests.patch(runId, { seen })
  return seen
}

async function act(tools: Tools, runId: string, context: Gh, control: Control): Promise<Looked> {
  const { store } = tools
  const found = await reconcileHead(tools, runId, control)
  if (found.kind === 'halted') return found
  if (found.kind === 'refused')
    return { kind: 'hindered', why: `${found.trouble.title} ${found.trouble.detail}` }

  const { url, seen, pushed } = store.pullRequests.require(runId)
  let { head } = found.run
  if (seen?.head !== head) {
    const push = await pushRun(tools, found.run, context, control)
    if (push.kind === 'refused') return { kind: 'hindered', why: push.message }
    if (push.kind !== 'level') return { kind: push.kind === 'merging' ? 'working' : 'halted' }
    head = push.head
  }
  if (head !== pushed) recordDelivery(store, runId, url, head)
  const hasReplied = await replyToThreads(context, store, runId)
  if (hasReplied || seen?.head !== head) await read(context, store, runId)

  const row = store.pullRequests.require(runId)
  // What GitHub says of an earlier commit may have been mended by this one.
  if (!row.following || row.seen?.head !== head) return { kind: 'level' }
  const { round, rounds, once } = row.following
  const begin = (drafted: Drafted[]): Looked =>
    store.atomically(() =>
      control.halted() ? { kind: 'halted' } : beginRound(store, runId, drafted),
    )
  // The rounds limit what is done unasked.
  const chosen = round >= (once ? 1 : rounds) ? draftChosen(store, row) : []
  if (chosen.length > 0) return begin(chosen)
  if (once && round > 0) return { kind: 'level' }
  const drafted = await draftTasks(context, store, row)
  if ('refused' in drafted) return { kind: 'hindered', why: drafted.refused }
  if (drafted.length === 0) return { kind: 'level' }
  if (round >= rounds) {
    const why = `After ${count(round, 'round')}, there is still something to mend.`
    return { kind: 'over', why, failed: true }
  }
  return begin(drafted)
}

function beginRound(store: Store, runId: string, drafted: Drafted[]): Looked {
  const run = store.runs.require(runId)
  const why = whyNoMoreTasks({ run, tasks: tasksOf(store, runId) })
  if (why) return { kind: 'hindered', why }
  for (const { origin, draft } of drafted) appendTask(store, run, origin, draft)
  const isDrafted = (id: string): boolean =>
    drafted.some(({ origin }) => origin.kind === 'thread' && origin.id === id)
  store.pullRequests.patch(runId, ({ following, chosen }) => ({
    following: following && {
      ...following,
      round: Math.min(following.round + 1, following.rounds),
    },
    chosen: chosen.filter(({ thread }) => !isDrafted(thread)),
  }))
  recordEvent(store, run, `Made ${count(drafted.length, 'task')} of what the pull request shows.`)
  return { kind: 'working' }
}

function conclude(store: Store, before: PullRequestRow, looked: Looked): void {
  const { runId, following, seen } = store.pullRequests.require(before.id)
  if (!following || looked.kind === 'halted') return
  if (looked.kind === 'over') return endFollowing(store, runId, looked.why, looked.failed)
  const hindrance = looked.kind === 'hindered' ? looked : null
  // Work that has been paid for is pushed when it can be, also where one look was asked for.
  if (following.once && (looked.kind === 'level' || (hindrance && following.round === 0)))
    return endFollowing(store, runId, hindrance?.why ?? null, hindrance !== null)

  const isQuiet = isDeepStrictEqual({ ...seen, at: 0 }, { ...before.seen, at: 0 })
  const quietLooks = isQuiet ? Math.min(following.quietLooks + 1, WAITS_MS.length - 1) : 0
  const nextAt = store.now() + Math.max(WAITS_MS[quietLooks] ?? 0, hindrance?.retryAfterMs ?? 0)
  store.pullRequests.patch(runId, {
    following: { ...following, nextAt, quietLooks, awaitsTasks: looked.kind === 'working' },
    note: hindrance?.why ?? null,
    failed: hindrance !== null,
  })
}
