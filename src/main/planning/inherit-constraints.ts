import type { Constraint } from '../../shared/plan/constraints.ts'
import type { Plan } from '../../shared/plan/schema.ts'
import { validatePlan } from '../../shared/plan/validate.ts'

/**
 * An earlier run's constraints, for a run that starts with this valid plan. An early version or a
 * follow-up task may break one, which would refuse the run, so that one gives way to a note.
 */
export function inheritConstraints(
  constraints: readonly Constraint[],
  plan: Plan,
): { kept: Constraint[]; notes: string[] } {
  const kept: Constraint[] = []
  const notes: string[] = []
  for (const constraint of constraints) {
    const [broken] = validatePlan(plan, { constraints: [constraint] })
    if (broken) notes.push(`The constraint “${constraint.text}” is left out. ${broken.message}`)
    else kept.push(constraint)
  }
  return { kept, notes }
}
