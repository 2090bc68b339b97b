import { isDeepStrictEqual } from 'node:util'
import { z } from 'zod'
import type { ConductorOptions } from './ports.ts'

export interface ConstraintChange<Constraint = unknown> {
  /** Added to those in force. */
  constraints?: Constraint[]
  /** Takes the place of those in force, before any are added. */
  replaceConstraints?: Constraint[]
}

type List = z.ZodOptional<z.ZodArray<z.ZodType>>

export function constraintFields({
  constraintSchema = z.string().trim().min(1),
}: ConductorOptions): Record<keyof ConstraintChange, List> {
  const list = z.array(constraintSchema).optional()
  return { constraints: list, replaceConstraints: list }
}

export function changeConstraints(inForce: unknown[], change: ConstraintChange): unknown[] {
  const all = [...(change.replaceConstraints ?? inForce), ...(change.constraints ?? [])]
  return all.filter((one, at) => all.findIndex((other) => isDeepStrictEqual(one, other)) === at)
}
