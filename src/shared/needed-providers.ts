import type { Plan } from './plan/schema.ts'
import { type ProviderId, type RunSettings, splitAgent } from './settings.ts'
import type { PreflightFinding } from './views/repository.ts'

/** The CLIs without which a run cannot start. With no plan, the planner's is one of them. */
export function neededProviders(
  { agent, planner, verify, reviewer }: RunSettings,
  plan: { tasks: Pick<Plan['tasks'][number], 'agent'>[] } | undefined,
): ProviderId[] {
  const authors = plan ? plan.tasks.map((task) => task.agent ?? agent) : [agent, planner ?? agent]
  const all = verify === 'review' && reviewer ? [...authors, reviewer] : authors
  return [...new Set(all.map((one) => splitAgent(one).provider))]
}

/** Of a CLI that is installed and signed out, and that the run can start without. */
export function aboutSignedOut(
  problem: string,
  { verify, reviewer, onLimit }: RunSettings,
): PreflightFinding {
  const uses = [
    verify === 'review' && !reviewer && 'review the tasks',
    onLimit === 'switch' && 'take over at a limit',
  ].filter(Boolean)
  return uses.length > 0
    ? { level: 'warning', text: `${problem} Until then it cannot ${uses.join(' or ')}.` }
    : { level: 'info', text: `${problem} This run does not need it.` }
}
