// Apart from the schemas, so that a run's page opens before zod has loaded.
import type { TokensByRole } from './tokens.ts'

/** "plan 9k, implement 120k". A role that used none is left out. */
export const rolesInWords = (tokens: TokensByRole, format: (tokens: number) => string): string =>
  (['plan', 'implement', 'review'] as const)
    .filter((role) => tokens[role] > 0)
    .map((role) => `${role} ${format(tokens[role])}`)
    .join(', ')
