import type { Verdict } from './call.ts'

const REMEDY = {
  'api-key': 'Sign in with the subscription alone, or allow API keys in the settings.',
  overage: 'Wait for the limit to reset, or allow paid overage in the settings.',
}

export function billingStop(
  cause: keyof typeof REMEDY,
  why: string,
): Verdict & { kind: 'billing-stop' } {
  return { kind: 'billing-stop', cause, message: `${why} ${REMEDY[cause]}` }
}
