import { isDeepStrictEqual } from 'node:util'
import type { AnyMachine } from './machine.ts'
import { kindOf, type Outcome, type Waiting } from './outcome.ts'
import { type Context, freshLedger, type Ledger, type Run, type Transition } from './run.ts'

/** One transaction's worth of change to a run. */
export interface Change {
  run: Run
  context?: Context
  audit?: Pick<Transition, 'outcome'> &
    Partial<Pick<Transition, 'label' | 'by' | 'detail' | 'model'>>
}

/** The run at the start of a new visit to `to`. */
export function enter(machine: AnyMachine, run: Run, to: string, ledger: Ledger): Run {
  const state = machine.states[to]
  return {
    ...run,
    state: to,
    status: state && 'end' in state && !state.onEnd ? state.end : 'running',
    visit: run.visit + 1,
    wait: null,
    waited: null,
    received: null,
    woken: false,
    ledger,
    detail: null,
    resumeAt: null,
  }
}

/** Pure: a run and its state's outcome in, the next run out. */
export function decide(
  machine: AnyMachine,
  run: Run,
  context: Context,
  outcome: Outcome<Context>,
  now: number,
): Change {
  if (!outcome.ok && outcome.reason === 'wait') return park(run, outcome, now)

  const kind = kindOf(outcome)
  const changes = outcome.ok ? outcome.provides : {}
  const situation = { context: { ...context, ...changes }, ledger: run.ledger, outcome }
  const edge = machine.edgesFrom
    .get(run.state)
    ?.find((edge) => edge.on === kind && (edge.when?.(situation) ?? true))
  const to = edge?.to ?? machine.onError
  const detail =
    edge || kind === 'fatal'
      ? detailOf(outcome)
      : `No edge leaves "${run.state}" on "${kind}". ${detailOf(outcome) ?? ''}`.trim()

  const source = machine.states[run.state]
  const work = source && 'execute' in source ? source : undefined
  const target = machine.states[to]
  const end = target && 'end' in target ? target.end : undefined
  const resumable = end === 'needs-human' || to === machine.onError
  const ledger = edge?.ledger?.(situation) ?? (resumable ? run.ledger : freshLedger())
  return {
    run: {
      ...enter(machine, run, to, ledger),
      detail: end ? detail : null,
      resumeAt: resumable ? (work?.resumeAt ?? run.state) : null,
    },
    context: changes,
    audit: { outcome: kind, label: edge?.label ?? kind, detail, model: work?.llmLabel },
  }
}

function park(run: Run, { name, detail = null, until }: Waiting, now: number): Change {
  const { waited } = run
  const unchanged =
    !run.received && waited?.name === name && isDeepStrictEqual(waited.detail, detail)
  const { id, since } = unchanged ? waited : { id: `${run.id}.w${run.seq + 1}`, since: now }
  const wait = { id, name, detail, until: until ?? null, since }
  return {
    run: { ...run, status: 'waiting', wait, waited: null, received: null },
    // A node that looks again and finds nothing new leaves no trace in the history.
    audit: unchanged ? undefined : { outcome: 'wait', label: name },
  }
}

function detailOf(outcome: Exclude<Outcome, Waiting>): string | null {
  if (outcome.ok) return null
  return (outcome.reason === 'repair' ? outcome.failure.summary : outcome.detail) || null
}
