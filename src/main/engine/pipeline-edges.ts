import type { Edge, Situation } from './machine.ts'
import type { RepairBudget } from './pipeline.ts'
import type { Context, Ledger } from './run.ts'

type PipelineEdge = Edge<Context>

export const TERMINAL_STATES = ['DONE', 'NEEDS_HUMAN', 'FAILED'] as const
export type TerminalState = (typeof TERMINAL_STATES)[number]

/** The edges that every node has. They exist whatever the budget, which thus is no part of the hash. */
export const commonEdges = (from: string, retries: number): PipelineEdge[] => [
  {
    from,
    to: from,
    on: 'retry',
    when: ({ ledger }) => ledger.attempt <= retries,
    ledger: ({ ledger, outcome }) => ({
      ...ledger,
      attempt: ledger.attempt + 1,
      hint: !outcome.ok && outcome.reason === 'retry' ? outcome.detail : undefined,
    }),
  },
  { from, to: 'NEEDS_HUMAN', on: 'retry', label: 'out of retries' },
  { from, to: 'DONE', on: 'stop' },
  { from, to: 'NEEDS_HUMAN', on: 'needsHuman' },
  { from, to: 'FAILED', on: 'fatal' },
]

/** A move between the nodes of one gate, which share its budget. */
export const withinGate = (from: string, to: string, label: string): PipelineEdge => ({
  from,
  to,
  on: 'ok',
  label,
  ledger: ({ ledger }) => ({ ...ledger, attempt: 1, hint: undefined }),
})

export function repairEdges(
  from: string,
  to: string,
  { budget, free = 0 }: RepairBudget,
): PipelineEdge[] {
  const budgetOf = typeof budget === 'number' ? () => budget : budget
  const isFree = ({ ledger, outcome }: Situation<Context>): boolean =>
    !outcome.ok && outcome.reason === 'repair' && outcome.free === true && ledger.freeRepairs < free
  return [
    {
      from,
      to,
      on: 'repair',
      when: (situation) =>
        isFree(situation) || situation.ledger.repairs < budgetOf(situation.context),
      ledger: (situation) => {
        const ledger = withFailure(situation)
        return isFree(situation)
          ? { ...ledger, freeRepairs: ledger.freeRepairs + 1 }
          : { ...ledger, repairs: ledger.repairs + 1 }
      },
    },
    { from, to: 'NEEDS_HUMAN', on: 'repair', label: 'out of repairs' },
  ]
}

function withFailure({ ledger, outcome }: Situation<Context>): Ledger {
  const earlier = ledger.lastFailure ? [ledger.lastFailure.summary] : []
  return {
    ...ledger,
    attempt: 1,
    hint: undefined,
    lastFailure: !outcome.ok && outcome.reason === 'repair' ? outcome.failure : undefined,
    priorAttemptSummaries: [...ledger.priorAttemptSummaries, ...earlier],
  }
}
