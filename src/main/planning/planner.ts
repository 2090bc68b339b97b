import { withAnswers } from '../../shared/plan/answers.ts'
import type { Plan } from '../../shared/plan/schema.ts'
import { answerSchema } from './answer-schema.ts'
import { checkPlan, listErrors } from './check-plan.ts'
import { convertPrompt } from './convert-prompt.ts'
import {
  basisOf,
  correctPrompt,
  planPrompt,
  refinePrompt,
  rulesOf,
  type PlanRequest,
  type RefineRequest,
} from './prompts.ts'

const MAX_CORRECTIONS = 2

const NO_ANSWER = 'The answer was not one complete JSON object. It may have been prose, or cut off.'

export interface Question {
  /** Stands alone: it needs no earlier session. */
  prompt: string
  schema: Record<string, unknown>
  /** `draft`, then `correction-1` and so on, so that the caller can record and replay each. */
  name: string
}

/** `answer` is the model's structured output, undefined if it gave none. `stop` is anything else. */
export type Ask<Stop> = (question: Question) => Promise<{ answer: unknown } | { stop: Stop }>

export type PlannerResult<Stop> =
  | { kind: 'plan'; plan: Plan }
  | { kind: 'invalid'; message: string }
  | { kind: 'stopped'; stop: Stop }

export async function generatePlan<Stop>(
  request: PlanRequest,
  ask: Ask<Stop>,
): Promise<PlannerResult<Stop>> {
  return askForPlan(planPrompt(request), request, ask)
}

export async function refinePlan<Stop>(
  request: RefineRequest,
  ask: Ask<Stop>,
): Promise<PlannerResult<Stop>> {
  return askForPlan(refinePrompt(request), request, ask)
}

export async function convertPlan<Stop>(
  document: string,
  request: PlanRequest,
  ask: Ask<Stop>,
): Promise<PlannerResult<Stop>> {
  return askForPlan(convertPrompt(request.repoPath, document), request, ask)
}

/** Keeps no state, so after a stop it can run again from the top over replayed answers. */
async function askForPlan<Stop>(
  firstPrompt: string,
  request: PlanRequest,
  ask: Ask<Stop>,
): Promise<PlannerResult<Stop>> {
  const basis = basisOf(request)
  let prompt = firstPrompt
  for (let corrections = 0; ; corrections++) {
    const name = corrections === 0 ? 'draft' : `correction-${corrections}`
    const reply = await ask({ prompt, schema: answerSchema, name })
    if ('stop' in reply) return { kind: 'stopped', stop: reply.stop }

    const checked = checkPlan(reply.answer, rulesOf(request))
    if (checked.ok)
      return { kind: 'plan', plan: withAnswers(checked.plan, basis.answers, basis.plan) }

    const errors = reply.answer instanceof Object ? checked.errors : [NO_ANSWER]
    if (corrections === MAX_CORRECTIONS) {
      const message = `The planner gave no valid plan in ${corrections + 1} answers. The last had these faults:\n${listErrors(errors)}`
      return { kind: 'invalid', message }
    }
    prompt = correctPrompt(request.repoPath, firstPrompt, reply.answer, errors)
  }
}
