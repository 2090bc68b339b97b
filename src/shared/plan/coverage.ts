import type { Plan } from './schema.ts'

type Requirement = Plan['requirements'][number]

export function coverage(plan: Plan): { covered: Requirement[]; uncovered: Requirement[] } {
  const cited = new Set(plan.tasks.flatMap((task) => task.covers))
  return {
    covered: plan.requirements.filter(({ id }) => cited.has(id)),
    uncovered: plan.requirements.filter(({ id }) => !cited.has(id)),
  }
}

/** Requirements that `before` covers and `after` leaves uncovered or no longer lists. */
export function lostCoverage(before: Plan, after: Plan): Requirement[] {
  const kept = new Set(coverage(after).covered.map(({ id }) => id))
  return coverage(before).covered.filter(({ id }) => !kept.has(id))
}
