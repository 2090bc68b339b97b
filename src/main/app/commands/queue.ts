import type { Handlers } from '../../../shared/contract.ts'
import { InputError } from '../../../shared/input-error.ts'
import { placeInWords, type QueuePlace, queuesOf } from '../../../shared/views/queue.ts'
import { quoteTitle } from '../../../shared/wording.ts'
import { readStartTime } from '../../runs/queue/start-time.ts'
import { runsBefore } from '../../runs/queue/waiting.ts'
import { recordEvent } from '../../store/history.ts'
import type { RunRow } from '../../store/rows/run.ts'
import type { Store } from '../../store/store.ts'
import { act, arrange, type Backend, requireRun } from '../backend.ts'
import { refusalOf, requireAllowed } from '../run-rules.ts'
import { refreshSummary, requireSummary } from '../views/summary.ts'

type Name = `run.${'queue' | 'startNow'}` | `queue.${'time' | 'move'}`

export function queueHandlers(backend: Backend): Handlers<Name> {
  const { store } = backend
  return {
    'queue.time': ({ text }) => readStartTime(text, store.now()),

    async 'run.queue'({ runId, after, at }) {
      const time = typeof at === 'string' ? await readStartTime(at, store.now()) : at
      arrange(backend, runId, 'queue', (run) => {
        const chosen = typeof after === 'string' ? requireRun(backend, after) : after
        if (chosen) requireFollowable(store, run, chosen)
        const place = {
          after: chosen === undefined ? (run.queued?.after ?? null) : chosen && nameOf(chosen),
          at: time === undefined ? (run.queued?.at ?? null) : time,
        }
        if (!run.queued && !place.after && place.at === null)
          throw new InputError('Name a run to follow, or a time.')
        store.runs.patch(runId, { queued: waitingFor(place) })
        return `Queued the run to start ${placeInWords(place, store.now())}.`
      })
    },

    'run.startNow': ({ runId }) =>
      act(backend, runId, 'startNow', ({ queued }) => {
        store.runs.patch(runId, { queued: queued && { ...queued, released: true }, paused: false })
        return 'Chose to start the run without waiting.'
      }),

    'queue.move': ({ runId, by }) =>
      store.atomically(() => {
        const { repo, queued } = requireSummary(store, runId)
        if (!queued) throw new InputError('The run is not in the queue.')
        const queue = queuesOf(store.index.all()).get(repo) ?? []
        const other = queue[queue.findIndex(({ id }) => id === runId) + by]
        if (!other) throw new InputError(`The run is ${by < 0 ? 'first' : 'last'} in the queue.`)
        requireAllowed(backend, runId, 'queue')
        if (refusalOf(backend, other.id, 'queue'))
          throw new InputError(`${quoteTitle(other)} is starting already.`)
        changePlaces(backend, store.runs.require(runId), store.runs.require(other.id))
      }),
  }
}

export const nameOf = ({ id, title }: RunRow): NonNullable<QueuePlace['after']> => ({ id, title })

export const waitingFor = ({ after, at }: QueuePlace): RunRow['queued'] => ({
  after,
  at,
  released: false,
  from: null,
})

export function requireSameRepository(repo: RunRow['repo'], predecessor: RunRow): void {
  if (predecessor.repo.commonDir === repo.commonDir) return
  throw new InputError(
    `${quoteTitle(predecessor)} is a run in ${predecessor.repo.root}, so a run in ${repo.root} cannot start from its branch.`,
  )
}

export function requireNotCancelled(predecessor: RunRow): void {
  if (predecessor.cancelled)
    throw new InputError(`${quoteTitle(predecessor)} was cancelled, so it will never be done.`)
}

function requireFollowable(store: Store, run: RunRow, predecessor: RunRow): void {
  if (predecessor.id === run.id) throw new InputError('A run cannot wait for itself.')
  requireSameRepository(run.repo, predecessor)
  requireNotCancelled(predecessor)
  requireNoWorkOfItsOwn(run)
  if (runsBefore(store, predecessor.id).includes(run.id))
    throw new InputError(
      `That would be a cycle: ${quoteTitle(predecessor)} waits for ${quoteTitle(run)}, so neither would start.`,
    )
}

function requireNoWorkOfItsOwn(run: RunRow): void {
  if (run.startedFrom === null) return
  throw new InputError(
    `${quoteTitle(run)} builds on work that had landed, so it cannot start from another run's branch.`,
  )
}

/** Each takes the other's time, predecessor and followers. The queue keeps its shape, so no cycle arises. */
function changePlaces(backend: Backend, one: RunRow, other: RunRow): void {
  const { store, surface } = backend
  const partners = new Map([
    [one.id, other],
    [other.id, one],
  ])
  const moved = store.runs.all().filter((run) => {
    const place = (partners.get(run.id) ?? run).queued
    return place && !run.cancelled && (partners.has(run.id) || partners.has(place.after?.id ?? ''))
  })
  for (const run of moved) {
    const { queued, rank, createdAt } = partners.get(run.id) ?? run
    // One that was told to start now goes on from the run that it followed.
    if (!queued || (queued.released && !partners.has(run.id))) continue
    const partner = partners.get(queued.after?.id ?? '')
    const place = { at: queued.at, after: partner ? nameOf(partner) : queued.after }
    if (place.after) requireNoWorkOfItsOwn(run)
    store.runs.patch(run.id, { queued: waitingFor(place), rank: rank ?? createdAt })
    const text = `Reordered the queue, so that the run starts ${placeInWords(place, store.now())}.`
    recordEvent(store, { runId: run.id }, text, surface)
  }
  for (const { id } of moved) refreshSummary(backend, id, requireSummary(store, id).settled)
}
