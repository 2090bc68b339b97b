import type { z } from 'zod'
import { normalizePlan } from '../../shared/plan/normalize.ts'
import { planSchema, type Plan } from '../../shared/plan/schema.ts'
import { validatePlan, type PlanRules } from '../../shared/plan/validate.ts'

const MAX_ERRORS_LISTED = 20

export const shapeErrors = (error: z.ZodError): string[] =>
  error.issues.map(({ path, message }) => {
    const place = path.map((key) => (typeof key === 'number' ? `[${key}]` : `.${String(key)}`))
    return `${place.join('').replace(/^\./, '') || 'The plan'}: ${message}.`
  })

/** Turns untrusted data into a normalised, valid plan, or into sentences that say why it is none. */
export function checkPlan(
  data: unknown,
  rules: PlanRules = {},
): { ok: true; plan: Plan } | { ok: false; errors: string[] } {
  const parsed = planSchema.safeParse(data)
  if (!parsed.success) return { ok: false, errors: shapeErrors(parsed.error) }

  const plan = normalizePlan(parsed.data)
  const taken = new Set(rules.takenIds)
  // Waiting for a task that has landed is true but needs no edge.
  for (const task of plan.tasks) task.dependsOn = task.dependsOn.filter((id) => !taken.has(id))

  const errors = validatePlan(plan, rules).map(({ message }) => message)
  return errors.length > 0 ? { ok: false, errors } : { ok: true, plan }
}

export function listErrors(errors: readonly string[]): string {
  const more = errors.length - MAX_ERRORS_LISTED
  return [...errors.slice(0, MAX_ERRORS_LISTED), ...(more > 0 ? [`And ${more} more.`] : [])]
    .map((error) => `- ${error}`)
    .join('\n')
}
