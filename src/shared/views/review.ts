import { z } from 'zod'
import { answerSchema } from '../plan/answers.ts'
import { constraintSchema } from '../plan/constraints.ts'
import { passageSchema } from '../plan/passages.ts'
import { planSchema } from '../plan/schema.ts'
import { costsSchema } from './forecast.ts'

const versionViewSchema = z.object({
  /** From 1. */
  number: z.int(),
  origin: z.enum(['generated', 'refined', 'constrained', 'edited', 'brought']),
  /** The version that it was refined or edited from. */
  basedOn: z.int().nullable(),
  plan: planSchema,
  score: z.int(),
  /** Why an automatic refinement was not kept. */
  discarded: z.string().nullable(),
  /** True of the versions from before a re-plan, which can no longer be approved. */
  superseded: z.boolean(),
})
export type VersionView = z.infer<typeof versionViewSchema>

export const planViewSchema = z.object({
  versions: z.array(versionViewSchema),
  current: z.int().nullable(),
  approved: z.int().nullable(),
  /** Every task of the run, follow-ups included. Null until a plan is approved. */
  running: planSchema.nullable(),
  /** They name the tasks of the current version. */
  constraints: z.array(constraintSchema),
  refinementsUsed: z.int(),
  /** A sentence. */
  stoppedBecause: z.string().nullable(),
  /** What was assumed in reading a plan that was brought. */
  assumptions: z.array(z.string()),
  /** Of the document that the plan was converted from, if it was, until a re-plan. */
  passages: z.array(passageSchema),
  /** Milliseconds for each unit of size among this machine's finished tasks. Null with too few. */
  pace: z.object({ low: z.number(), mid: z.number(), high: z.number(), tasks: z.int() }).nullable(),
  /** What a forecast of the quota goes by. Null once a plan is approved. */
  costs: costsSchema.nullable(),
})
export type PlanView = z.infer<typeof planViewSchema>

/**
 * `version` is the one that was looked at, by default the current one. Where it is given,
 * `constraints` replaces the run's list, and names the tasks of that version.
 */
export const reviewAnswerSchema = z.discriminatedUnion('action', [
  z.object({
    action: z.literal('approve'),
    version: z.int().optional(),
    /** An edited plan, kept as a new version and approved in one step. */
    plan: planSchema.optional(),
    constraints: z.array(constraintSchema).optional(),
  }),
  z.object({
    action: z.literal('refine'),
    version: z.int().optional(),
    constraints: z.array(constraintSchema),
    /** To questions of that version. They hold in the version that comes of it, and in no other. */
    answers: z.array(answerSchema).optional(),
  }),
  z.object({
    action: z.literal('edit'),
    version: z.int().optional(),
    /** Without it, only the constraints change. */
    plan: planSchema.optional(),
    constraints: z.array(constraintSchema).optional(),
  }),
  z.object({ action: z.literal('reject') }),
])
export type ReviewAnswer = z.infer<typeof reviewAnswerSchema>
