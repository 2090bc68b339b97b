import { randomUUID } from 'node:crypto'
import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import { hasEnded } from '../../../shared/views/run.ts'
import { readRunRows } from '../../runs/run-rows.ts'
import { jobFolder } from '../../store/places.ts'
import type { Store } from '../../store/store.ts'
import type { Tools } from '../../store/tools.ts'
import { requireSummary } from '../views/summary.ts'
import { AT_REST, mattersOf } from './matters.ts'

export const inputFile = (dir: string): string => join(dir, 'event.json')

/**
 * Adds a notification for each matter that is new. Call it in the transaction that made the matter
 * arise, so that whatever restarts or drives the run next finds it told.
 */
export function recordNotifications(tools: Tools<'store' | 'home'>, runId: string): string[] {
  const { store } = tools
  const rows = readRunRows(store, runId)
  const { run, slots, settings } = rows
  const summary = requireSummary(store, runId)
  const matters = mattersOf(rows, summary)
  // Any command unsettles a run for a moment. A matter at rest is over only once work goes on.
  const hasMovedOn =
    summary.settled || (!hasEnded(summary.status) && slots.some(({ granted }) => granted))
  const kept = hasMovedOn ? [] : (run.told ?? []).filter((key) => key.startsWith(AT_REST))
  const told = [...new Set([...kept, ...matters.map(({ key }) => key)])]
  // What was so before runs kept this list is no news.
  if (run.told === null && !summary.settled && hasEnded(summary.status)) return []
  if (!isDeepStrictEqual(told, run.told)) store.runs.patch(runId, { told })

  const command = settings.notifyCommand
  if (command.trim() === '') return []
  const { id, title, repo, status, digest } = summary
  const news = matters.filter(({ key }) => run.told?.includes(key) === false)
  return news.map(({ event, text, task }) => {
    const row = store.notifications.put({ id: randomUUID(), runId, command })
    const input = {
      event,
      text: `${title}: ${text}`,
      at: new Date(store.now()).toISOString(),
      run: { id, title, repo, status, branch: run.branch, tokens: digest?.tokens ?? 0 },
      task,
      verdict: digest?.work?.verdict ?? null,
      followers: followersOf(store, id),
    }
    const dir = jobFolder(tools, row)
    mkdirSync(dir, { recursive: true })
    writeFileSync(inputFile(dir), `${JSON.stringify(input)}\n`)
    return row.id
  })
}

/** A follower starts once the run is done, which is told only after its closing report. */
const followersOf = (store: Store, runId: string): string[] =>
  store.runs
    .all()
    .filter(({ queued, followed }) => (queued?.after?.id ?? followed) === runId)
    .map(({ id }) => id)
    .filter((id) => !hasEnded(requireSummary(store, id).status))
