import type { Overview, Update } from '../../shared/contract.ts'
import { messageOf } from '../../shared/message-of.ts'
import type { RunSummary } from '../../shared/views/run.ts'
import { applyUpdate } from './apply-update.ts'
import { call } from './client.ts'
import { oneAtATime } from './one-at-a-time.ts'
import { openRun, selectRun, showOverview, TABS, useConsole, type Selection } from './store.ts'
import { toast } from './toasts.ts'
import { draftOf } from './use-draft.ts'

/** Updates that arrive while a snapshot is on its way. Null when none is. */
let early: Update[] | null = null

function show(overview: Overview): void {
  const { seq, runs, providers, settings, scripted } = overview
  const { runId, runs: before } = useConsole.getState()
  const isSelected = ({ id }: { id: string }): boolean => id === runId
  // A run that was just started may be selected before any update lists it.
  if (before.some(isSelected) && !runs.some(isSelected)) selectRun(null)
  useConsole.setState({ seq, runs, providers, settings, scripted })
}

async function takeSnapshot(): Promise<void> {
  const held: Update[] = (early = [])
  try {
    show(await call('overview', {}))
  } finally {
    early = null
  }
  held.forEach(receive)
}

function receive(update: Update): void {
  if (early) return void early.push(update)
  const { runs } = useConsole.getState()
  // The runs that are stacked on one that has just been delivered have another target now.
  const isJustDelivered = ({ id, digest }: RunSummary): boolean =>
    digest?.work?.state === 'delivered' &&
    runs.find((run) => run.id === id)?.digest?.work?.state === 'delivering'
  if (update.runs.some(isJustDelivered)) compareRuns()
  const next = applyUpdate(useConsole.getState(), update)
  if (next) show(next)
  else takeSnapshot().catch((error: unknown) => toast(messageOf(error), 'error'))
}

export const fetchRun = oneAtATime(async () => {
  const { runId } = useConsole.getState()
  if (runId === null) return
  const reply = await window.downbeat.call('run.get', { runId })
  if (runId !== useConsole.getState().runId) return
  useConsole.setState(reply.ok ? { run: reply.value, runError: null } : { runError: reply.message })
})

/** A merge or a reset in a terminal raises no update. What this finds does. */
export const compareRuns = oneAtATime(async () => {
  for (let left = Infinity; left > 0;) {
    const reply = await window.downbeat.call('runs.compare', {})
    if (!reply.ok || reply.value.left >= left) return
    left = reply.value.left
  }
})

function revisionOf({ runs, runId }: Overview & Selection): number | undefined {
  return runs.find(({ id }) => id === runId)?.revision
}

/** As after a crash of the page, which is no new visit. */
const wasReloaded = (): boolean =>
  performance
    .getEntriesByType('navigation')
    .some((entry) => 'type' in entry && entry.type === 'reload')

function restore(stored: unknown): void {
  const { runs, runId } = useConsole.getState()
  // A click on a notification may have opened this window.
  if (runId !== null) return
  const isKnown = Array.isArray(stored) && runs.some(({ id }) => id === stored[0])
  const hasSeveral = runs.filter(({ archived }) => !archived).length > 1
  if (hasSeveral && !(isKnown && wasReloaded())) return showOverview()
  if (!isKnown) return
  useConsole.setState({
    runId: String(stored[0]),
    tab: TABS.find((tab) => tab === stored[1]) ?? null,
    taskId: typeof stored[2] === 'string' ? stored[2] : null,
  })
}

/** Fills the store and keeps it up to date. Resolves once there is something to show. */
export async function connect(): Promise<void> {
  const selection = draftOf(null, 'selection')
  window.downbeat.subscribe((event) => {
    if (event.type === 'update') receive(event.update)
    if (event.type === 'open') openRun(event.runId, event.taskId)
  })
  useConsole.subscribe((state, before) => {
    const { runId, tab, taskId } = state
    if (runId !== before.runId || revisionOf(state) !== revisionOf(before)) fetchRun()
    if (runId !== before.runId || tab !== before.tab || taskId !== before.taskId) {
      selection.write([runId, tab, taskId])
    }
  })
  await Promise.all([takeSnapshot(), selection.ready, draftOf(null, 'panes').ready])
  restore(selection.state.value)
  window.addEventListener('focus', () => {
    fetchRun()
    compareRuns()
  })
}
