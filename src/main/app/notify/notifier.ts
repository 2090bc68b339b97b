import { setTimeout } from 'node:timers/promises'
import { messageOf } from '../../../shared/message-of.ts'
import { runShellCommand, type ShellResult } from '../../process/shell-command.ts'
import { recordEvent } from '../../store/history.ts'
import { jobFolder } from '../../store/places.ts'
import type { NotificationRow } from '../../store/rows/run.ts'
import type { Tools } from '../../store/tools.ts'
import { refreshSummary } from '../views/summary.ts'
import { inputFile, recordNotifications } from './record.ts'

const TIMEOUT_SECONDS = 30
/** How long a closing app stays to hear how its commands went. Their keepers outlive it. */
const PATIENCE_MS = 3000
const OUTPUT_LETTERS = 300

/** Runs the notify command, apart from the runs, so that none waits for it. */
export class Notifier {
  readonly #tools: Tools<'store' | 'engine' | 'home' | 'env'>
  readonly #warn: (text: string) => void
  readonly #closing = new AbortController()
  /** Kept after their end, so that one whose outcome cannot be saved is not taken up again. */
  readonly #taken = new Map<string, Promise<void>>()
  readonly #own = new Set<string>()

  constructor(tools: Tools<'store' | 'engine' | 'home' | 'env'>, warn: (text: string) => void) {
    this.#tools = tools
    this.#warn = warn
  }

  /** Call it inside the transaction of a run's tick. */
  record(runId: string): void {
    for (const id of recordNotifications(this.#tools, runId)) this.#own.add(id)
  }

  /** Takes up those that other processes left, too. A job's folder starts its command only once. */
  send(): void {
    for (const row of this.#tools.store.notifications.all()) {
      if (this.#taken.has(row.id)) continue
      // If the outcome cannot be saved, the row stays for the next process.
      const sending = this.#sendOne(row).catch(() => {})
      this.#taken.set(row.id, sending)
    }
  }

  async close(): Promise<void> {
    const own = [...this.#own].flatMap((id) => this.#taken.get(id) ?? [])
    const { signal } = this.#closing
    const patience = setTimeout(PATIENCE_MS, undefined, { signal }).catch(() => {})
    await Promise.race([Promise.all(own), patience])
    this.#closing.abort()
    await Promise.all(this.#taken.values())
  }

  async #sendOne(row: NotificationRow): Promise<void> {
    const tools = this.#tools
    const { store } = tools
    const { signal } = this.#closing
    const { id, runId, command } = row
    const dir = jobFolder(tools, row)
    const job = { dir, command, cwd: tools.home, env: await tools.env, stdin: inputFile(dir) }
    const text = await runShellCommand({ ...job, timeoutMs: TIMEOUT_SECONDS * 1000 }, { signal })
      .then(failureOf)
      .catch((error: unknown) => {
        signal.throwIfAborted()
        return `It could not be started: ${messageOf(error)}`
      })
    const report = text && `The notify command failed. ${text}`
    store.atomically(() => {
      const summary = store.index.get(runId)
      if (!summary || !store.notifications.get(id)) return
      store.notifications.remove(id)
      store.runs.patch(runId, { notifyFailure: text ? { command, text } : null })
      if (report) recordEvent(store, { runId }, report)
      refreshSummary(tools, runId, summary.settled)
    })
    if (report && this.#own.has(id)) this.#warn(report)
  }
}

function failureOf({ outcome, exitCode, output }: ShellResult): string | null {
  if (outcome === 'passed' || outcome === 'cancelled') return null
  const how = {
    failed: exitCode === null ? 'It was ended, or did not start.' : `It exited with ${exitCode}.`,
    'timed-out': `It was stopped after ${TIMEOUT_SECONDS} s.`,
    lost: 'It was cut off, and may not have told anyone.',
  }[outcome]
  const last = output.trim().split(/\r?\n/).at(-1)?.slice(-OUTPUT_LETTERS)
  return last ? `${how} It said: ${last}` : how
}
