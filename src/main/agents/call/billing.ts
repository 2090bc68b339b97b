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

/** No reset ends this, and it says nothing of the provider's other models. */
export function creditsStop(model: string, why: string): Verdict {
  return { kind: 'billing-stop', cause: 'overage', model, message: why }
}
