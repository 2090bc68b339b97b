import type { OutcomeKind, RepairFailureBase } from './outcome.ts'

export type Context = Record<string, unknown>

export type EndStatus = 'done' | 'failed' | 'needs-human' | 'cancelled'
export type RunStatus = 'running' | 'waiting' | EndStatus

export interface Wait {
  /** Stays the same while a woken node goes back to the same wait, so an answer in hand holds. */
  id: string
  name: string
  detail: unknown
  until: number | null
  since: number
}

export interface Received<Name = string, Payload = unknown> {
  name: Name
  payload: Payload
  by: string
}

/** The engine's own counters. They are kept apart from the context, where no node can reach them. */
export interface Ledger {
  attempt: number
  hint?: string
  answer?: string
  repairs: number
  freeRepairs: number
  lastFailure?: RepairFailureBase
  priorAttemptSummaries: string[]
}

export const freshLedger = (): Ledger => ({
  attempt: 1,
  repairs: 0,
  freeRepairs: 0,
  priorAttemptSummaries: [],
})

export interface Run {
  id: string
  parent: string | null
  /** The topmost ancestor, whose lease covers this run. */
  root: string
  machine: string
  hash: string
  state: string
  status: RunStatus
  /** Rises each time that a state is entered. Waits and crashes leave it as it is. */
  visit: number
  /** The number of the latest audit entry. */
  seq: number
  /** Set while the status is `waiting`. */
  wait: Wait | null
  /** The wait that the current visit last came back from. */
  waited: Wait | null
  /** A signal that the node has not yet acted on. */
  received: Received | null
  woken: boolean
  ledger: Ledger
  /** Why the run ended, where it ended with a reason. */
  detail: string | null
  /** Where `continueRun` takes the run up. */
  resumeAt: string | null
  createdAt: number
  updatedAt: number
}

export interface Transition {
  runId: string
  seq: number
  at: number
  from: string | null
  to: string
  outcome: OutcomeKind | 'start' | 'signal' | 'continue' | 'reenter' | 'cancel' | 'end' | 'upgrade'
  /** The label of the edge taken, the name of the wait or entry, or the hash upgraded from. */
  label: string | null
  /** Who caused it; null for the machine itself. */
  by: string | null
  detail: string | null
  changed: string[]
  /** The `llmLabel` of the node that ran. */
  model: string | null
}

export const hasEnded = (run: Run): boolean => run.status !== 'running' && run.status !== 'waiting'

/** Whether `advance` has anything to do. */
export function isDue(run: Run, now: number): boolean {
  if (run.status !== 'waiting') return run.status === 'running'
  return run.woken || run.received !== null || (run.wait?.until ?? Infinity) <= now
}

/** A run that has not entered its first state yet. */
export const newRun = (
  id: string,
  machine: { name: string; hash: string; start: string },
  parent: Run | undefined,
  now: number,
): Run => ({
  id,
  parent: parent?.id ?? null,
  root: parent?.root ?? id,
  machine: machine.name,
  hash: machine.hash,
  state: machine.start,
  status: 'running',
  visit: 0,
  seq: 0,
  wait: null,
  waited: null,
  received: null,
  woken: false,
  ledger: freshLedger(),
  detail: null,
  resumeAt: null,
  createdAt: now,
  updatedAt: now,
})
