import { z } from 'zod'
import { messageOf } from '../../shared/message-of.ts'
import type { WorkState } from '../engine/machine.ts'
import { ok, wait } from '../engine/outcome.ts'
import { changeConstraints, type ConstraintChange, constraintFields } from './constraints.ts'
import type { ConductorOptions, ConductorPorts } from './ports.ts'
import {
  type ConductorState,
  type Domain,
  type PlanAnswer,
  type StopReason,
  versionOf,
} from './state.ts'
import {
  addVersion,
  constraintsOn,
  draftVersion,
  obstaclesToApproval,
  problemsOf,
} from './versions.ts'

/** The `detail` of the wait named `review`. */
export interface ReviewRequest<D extends Domain = Domain> {
  version: number
  plan: D['plan']
  score: D['score']
  /** Why refinement stopped. */
  reason: StopReason | null
  iterations: number
  constraints: D['constraint'][]
  /** What stops this version from being approved. */
  problems: string[]
}

/** `version` names the one to act on, in place of the current; `plan` is an edit of it. */
export type ReviewAnswer<D extends Domain = Domain> =
  | ({ action: 'approve' | 'edit'; version?: number; plan?: D['plan'] } & ConstraintChange<
      D['constraint']
    >)
  | ({
      action: 'refine'
      version?: number
      plan?: undefined
      answers?: PlanAnswer[]
    } & ConstraintChange<D['constraint']>)
  | { action: 'reject'; reason?: string }

export function review(options: ConductorOptions): WorkState<ConductorState> {
  const { ports, planSchema = z.unknown() } = options
  const common = { version: z.int().optional(), ...constraintFields(options) }
  const answerSchema = z.discriminatedUnion('action', [
    z.strictObject({
      action: z.literal(['approve', 'edit']),
      plan: planSchema.optional(),
      ...common,
    }),
    z.strictObject({
      action: z.literal('refine'),
      answers: z.array(z.strictObject({ question: z.string(), answer: z.string() })).optional(),
      ...common,
    }),
    z.strictObject({ action: z.literal('reject'), reason: z.string().optional() }),
  ])
  // The engine stores only what the schema above has passed.
  const answerOf = (payload: unknown): ReviewAnswer => payload as ReviewAnswer

  return {
    signals: { review: answerSchema },
    refuse(state, { payload }) {
      const result = applyAnswer(ports, state, answerOf(payload))
      return typeof result === 'string' ? result : undefined
    },
    execute(state, { received }) {
      const result = received && applyAnswer(ports, state, answerOf(received.payload))
      if (typeof result === 'object') return ok(result)
      return wait('review', { detail: reviewRequest(ports, state) })
    },
  }
}

function reviewRequest(ports: ConductorPorts, state: ConductorState): ReviewRequest {
  const { version, plan, score } = versionOf(state)
  const { stopReason: reason, iterations, constraints } = state
  const problems = obstaclesToApproval(ports, state, plan)
  return { version, plan, score, reason, iterations, constraints, problems }
}

/** The keys that an answer changes, or why it is refused. */
function applyAnswer(
  ports: ConductorPorts,
  before: ConductorState,
  answer: ReviewAnswer,
): Partial<ConductorState> | string {
  if (answer.action === 'reject') return { ending: 'rejected' }

  const { action, version: current = before.current } = answer
  if (!before.versions[current - 1]) return `There is no version ${current} of this plan.`
  if (current < before.firstVersion) {
    return `Version ${current} is from before the run was planned again. Choose a later one.`
  }
  const inForce = constraintsOn(ports, before, versionOf(before, current).plan)
  const chosen = { current, constraints: changeConstraints(inForce, answer) }
  if (answer.action === 'refine')
    return { ...chosen, refineRequested: true, answers: answer.answers ?? [] }

  const state = { ...before, ...chosen }
  const edited = answer.plan !== undefined
  // Constraints alone may be edited into conflict with the plan: refining is what resolves that.
  if (!edited && action === 'edit') return chosen
  const judge = action === 'approve' ? obstaclesToApproval : problemsOf
  const problems = judge(ports, state, edited ? answer.plan : versionOf(state).plan)
  if (problems.length > 0) {
    return `${edited ? 'The edited plan' : `Version ${current}`} is not valid. ${problems.join(' ')}`
  }
  if (!edited) return { ...chosen, approved: current }

  try {
    const added = addVersion(
      ports,
      state,
      draftVersion(ports, state, 'edited', { plan: answer.plan }),
    )
    const approved = action === 'approve' ? added.current : null
    return { ...chosen, ...added, stopReason: 'edited', approved }
  } catch (error) {
    return `The edited plan cannot be scored: ${messageOf(error)}`
  }
}
