import { listInProse } from '../wording.ts'
import { lostCoverage } from './coverage.ts'
import type { Plan } from './schema.ts'
import type { Score } from './score.ts'

const MIN_TASKS_TO_REFINE = 4
const MAX_WORK_GROWTH = 1.25

interface ScoredPlan {
  plan: Plan
  score: Score
}

/** Whether an automatic refinement is kept. A higher score alone could be bought with padding. */
export function isBetter(
  candidate: ScoredPlan,
  current: ScoredPlan,
): { better: true } | { better: false; reason: string } {
  const { score: next } = candidate
  const { score: now } = current
  const discard = (reason: string): { better: false; reason: string } => ({ better: false, reason })

  if (next.parallelizationScore <= now.parallelizationScore) {
    return discard(
      `It scores ${next.parallelizationScore}, no higher than ${now.parallelizationScore}.`,
    )
  }
  if (next.time >= now.time) return discard('It scores higher but would finish no sooner.')
  if (next.work > now.work * MAX_WORK_GROWTH) {
    return discard(`Its work grows from ${now.work} to ${next.work}, by more than a quarter.`)
  }
  const lost = lostCoverage(current.plan, candidate.plan)
  if (lost.length > 0)
    return discard(`It no longer covers ${listInProse(lost.map(({ id }) => id))}.`)
  return { better: true }
}

/** Whether a plan under the threshold, with budget left, is refined without being asked. */
export function shouldRefine(
  plan: Plan,
  { byPerson }: { byPerson: boolean },
): { refine: true } | { refine: false; reason: string } {
  if (byPerson) {
    return {
      refine: false,
      reason: 'A plan that you brought or edited is refined only when you ask.',
    }
  }
  if (plan.tasks.length < MIN_TASKS_TO_REFINE) {
    return {
      refine: false,
      reason: `A plan of fewer than ${MIN_TASKS_TO_REFINE} tasks is refined only when you ask.`,
    }
  }
  return { refine: true }
}
