/** The least that a failed check reports. An application's own failures extend it. */
export interface RepairFailureBase {
  summary: string
}

export interface WaitRequest {
  /** What is awaited. A signal for it is checked against the schema declared under this name. */
  name: string
  /** JSON for whoever shows or answers the wait. */
  detail?: unknown
  /** The wall-clock instant, in epoch milliseconds, at which the node runs again unasked. */
  until?: number
}

export interface Ok<Provides> {
  ok: true
  provides: Provides
}

export interface Repair<Failure> {
  ok: false
  reason: 'repair'
  failure: Failure
  /** The failure is not the work's fault, so it draws on the gate's `free` allowance first. */
  free?: boolean
}

export interface Waiting extends WaitRequest {
  ok: false
  reason: 'wait'
}

export interface Declined {
  ok: false
  reason: 'retry' | 'stop' | 'needsHuman' | 'fatal'
  detail: string
}

export type NodeOutcome<Provides = object, Failure = never> =
  Ok<Provides> | Repair<Failure> | Waiting | Declined

export type Outcome<Provides = object> = NodeOutcome<Provides, RepairFailureBase>
export type OutcomeKind = 'ok' | Exclude<Outcome, { ok: true }>['reason']

export const kindOf = (outcome: Outcome): OutcomeKind => (outcome.ok ? 'ok' : outcome.reason)

export function ok(): Ok<Record<never, never>>
export function ok<Provides>(provides: Provides): Ok<Provides>
export function ok(provides: unknown = {}): Ok<unknown> {
  return { ok: true, provides }
}

export const repair = <Failure extends RepairFailureBase>(
  failure: Failure,
  { free = false }: { free?: boolean } = {},
): Repair<Failure> => ({ ok: false, reason: 'repair', failure, free })

export const wait = (name: string, options: Omit<WaitRequest, 'name'> = {}): Waiting => ({
  ok: false,
  reason: 'wait',
  name,
  ...options,
})

/** `detail` becomes the next attempt's hint. */
export const retry = (detail: string): Declined => ({ ok: false, reason: 'retry', detail })
export const stop = (detail = ''): Declined => ({ ok: false, reason: 'stop', detail })
export const needsHuman = (detail: string): Declined => ({
  ok: false,
  reason: 'needsHuman',
  detail,
})
export const fatal = (detail: string): Declined => ({ ok: false, reason: 'fatal', detail })
