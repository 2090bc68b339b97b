import { z } from 'zod'
import { settingsPatchSchema } from '../../../shared/settings.ts'

export const draftRowSchema = z.object({
  id: z.string(),
  runId: z.string().nullable(),
  value: z.string(),
})
export type DraftRow = z.infer<typeof draftRowSchema>

/** Its id is a digest of a tree and the commands that passed on it. */
export const passRowSchema = z.object({
  id: z.string(),
  at: z.number(),
  /** The tree as the commands left it, if they rewrote a tracked file. */
  rewritten: z.string().nullable().default(null),
})
export type PassRow = z.infer<typeof passRowSchema>

export const repositoryRowSchema = z.object({
  /** The repository's root. */
  id: z.string(),
  usedAt: z.number(),
  /** Digests of the sets of commands that the conductor has agreed to. */
  consents: z.array(z.string()),
})
export type RepositoryRow = z.infer<typeof repositoryRowSchema>

export const lockRowSchema = z.object({
  id: z.string(),
  holder: z.object({ pid: z.int(), start: z.string() }),
})
export type LockRow = z.infer<typeof lockRowSchema>

/** Only what the user has changed is kept, so that the rest follows the defaults. */
export const preferenceRowSchema = z.object({
  id: z.literal('settings'),
  patch: settingsPatchSchema,
})
export type PreferenceRow = z.infer<typeof preferenceRowSchema>
