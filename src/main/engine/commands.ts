import { type Change, enter } from './decide.ts'
import { describeIssues } from './errors.ts'
import { storedCopy, storedKeys } from './json.ts'
import type { AnyMachine } from './machine.ts'
import { type Context, freshLedger, type Run } from './run.ts'

export interface Refusal {
  ok: false
  /** `stale`: the run has moved on. `invalid`: it has not, and a corrected command may succeed. */
  reason: 'unknown-run' | 'stale' | 'invalid'
  message: string
}

export type CommandResult = { ok: true; run: Run } | Refusal

/** What a command from outside makes of a run. Pure, like `decide`. */
export type Command = (machine: AnyMachine, run: Run, context: () => Context) => Change | Refusal

export const refusal = (reason: Refusal['reason'], message: string): Refusal => ({
  ok: false,
  reason,
  message,
})

const own = <Value>(record: Record<string, Value> | undefined, key: string): Value | undefined =>
  record && Object.hasOwn(record, key) ? record[key] : undefined

export const signalCommand =
  (waitId: string, payload: unknown, by: string): Command =>
  (machine, run, context) => {
    const { wait } = run
    if (wait?.id !== waitId) {
      const now = wait ? `now waits for "${wait.name}"` : `is ${run.status}`
      return refusal('stale', `That answer is for another wait: run "${run.id}" ${now}.`)
    }
    if (run.received) {
      return refusal('stale', `"${wait.name}" has already been answered by ${run.received.by}.`)
    }
    const state = machine.states[run.state]
    const work = state && 'execute' in state ? state : undefined
    const schema = own(work?.signals, wait.name)
    if (!schema) return refusal('invalid', `The wait for "${wait.name}" takes no answer.`)
    const parsed = schema.safeParse(payload)
    if (!parsed.success) {
      const issues = describeIssues(parsed.error)
      return refusal('invalid', `That is no answer to "${wait.name}": ${issues}.`)
    }
    const received = { name: wait.name, payload: storedCopy(parsed.data, wait.name), by }
    const objection = work?.refuse?.(context(), received)
    if (objection !== undefined) return refusal('invalid', objection)
    return {
      run: { ...run, received },
      audit: { outcome: 'signal', label: wait.name, by, detail: JSON.stringify(received.payload) },
    }
  }

export const continueCommand =
  (answer: string | undefined, by: string): Command =>
  (machine, run) => {
    if (run.resumeAt === null || run.status === 'running') {
      return refusal('stale', `Run "${run.id}" is ${run.status}, with nothing to continue.`)
    }
    // What went wrong is still worth knowing; only the budgets start again.
    const ledger = { ...run.ledger, attempt: 1, repairs: 0, freeRepairs: 0, answer }
    return {
      run: enter(machine, run, run.resumeAt, ledger),
      audit: { outcome: 'continue', by, detail: answer },
    }
  }

export const reenterCommand =
  (name: string, payload: unknown, by: string): Command =>
  (machine, run, context) => {
    const entry = own(machine.entries, name)
    if (!entry) return refusal('invalid', `"${machine.name}" has no entry "${name}".`)
    if (run.status === 'running' || run.received) {
      return refusal('stale', `Run "${run.id}" is at work. Try again once it waits or has ended.`)
    }
    const changes = entry.enter?.(context(), payload) ?? {}
    if (typeof changes === 'string') return refusal('invalid', changes)
    return {
      run: enter(machine, run, entry.to, freshLedger()),
      context: storedKeys(changes),
      audit: { outcome: 'reenter', label: name, by },
    }
  }

export const cancellation = (run: Run, by: string): Change => ({
  run: { ...run, status: 'cancelled', wait: null, received: null, woken: false, resumeAt: null },
  audit: { outcome: 'cancel', by },
})
