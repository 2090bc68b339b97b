import { z } from 'zod'

/** Repairs count as implementing, and the closing report as review. */
export const tokensByRoleSchema = z.object({
  plan: z.number(),
  implement: z.number(),
  review: z.number(),
})
export type TokensByRole = z.infer<typeof tokensByRoleSchema>

export { rolesInWords } from './roles-in-words.ts'

export const inDigits = (tokens: number): string => tokens.toLocaleString('en-US')

export const CEILING_RULE = 'Give a number of tokens, such as 500000, 500k or 1.5M.'

/** Null for anything but a whole number above zero. */
export function parseTokens(text: string): number | null {
  const [, digits, unit] =
    /^(\d+|\d{1,3}(?:,\d{3})+|\d+\.\d+(?= ?[km]))(?: ?([km]))?$/.exec(text.trim().toLowerCase()) ??
    []
  const scale = unit === 'm' ? 1e6 : unit === 'k' ? 1e3 : 1
  const tokens = Math.round(Number(digits?.replaceAll(',', '')) * scale)
  return Number.isSafeInteger(tokens) && tokens > 0 ? tokens : null
}
