import { creditsStop } from '../call/billing.ts'
import type { Verdict } from '../call/call.ts'
import { parseResetTime } from '../call/reset-time.ts'
import type { RateLimit, Result } from './protocol.ts'

export const SIGN_IN = 'claude auth login'

const LIMIT =
  /^(?:You['’]ve (?:hit|reached) your .*limit|You['’]re out of .*usage|.{0,30}\blimit reached)/i
const MODEL = /(opus|sonnet|haiku|fable)/i
/** The weekly allowance of the one model that is at work, which it does not name. */
const OWN_WINDOW = 'seven_day_overage_included'

interface Failure {
  result: Result
  /** The last reading before the result. */
  rateLimit: RateLimit | null
  /** The code on the message that the CLI wrote to report the error. */
  error: string
  model: string | undefined
  now: number
  zone: string | undefined
}

export const windowName = (type: string): string =>
  type.replace('five_hour', '5-hour').replace('seven_day', 'weekly').replaceAll('_', ' ')

/** Reads only the CLI's own error: its fields first, then its words. */
export async function claudeFailure(failure: Failure): Promise<Verdict> {
  const { result, rateLimit, error } = failure
  const { api_error: code, api_error_status: status, terminal_reason: reason } = result
  const message =
    result.errors.join('\n') || result.result || `Claude Code ended with ${result.subtype}.`
  // With another subtype or reason, `result` may be the model's last words.
  const inOwnWords = result.subtype === 'success' && ['', 'api_error'].includes(reason)
  const words = inOwnWords ? message : result.errors.join('\n')

  if (
    result.startup_failure_reason === 'resume_target_not_found' ||
    words.startsWith('No conversation found')
  ) {
    return { kind: 'session-unknown', message }
  }
  if (status === 429 && rateLimit?.errorCode === 'credits_required') {
    const { model = 'its model' } = failure
    return creditsStop(
      model,
      `Claude Code runs ${model} only on paid credits. Choose another model, or buy credits and allow paid overage in the settings.`,
    )
  }
  const refused =
    status === 429 &&
    rateLimit?.status === 'rejected' &&
    rateLimit.resetsAt &&
    !rateLimit.isUsingOverage
  const limit = (refused || LIMIT.test(words)) && !words.includes('not your usage limit')
  if (code === 'usage_limit_reached' || error === 'billing_error' || limit)
    return limited(failure, message)
  if (
    status === 401 ||
    code === 'no_credential' ||
    error === 'authentication_failed' ||
    /\brun \/login/.test(words)
  ) {
    return {
      kind: 'needs-sign-in',
      command: SIGN_IN,
      message: `Claude Code is not signed in. Run \`${SIGN_IN}\`. (${message})`,
    }
  }
  if (reason === 'prompt_too_long' || words.startsWith('Prompt is too long'))
    return { kind: 'context-full', message }
  if (
    status >= 500 ||
    [408, 429].includes(status) ||
    code.startsWith('connection') ||
    ['server_error', 'rate_limit'].includes(error) ||
    /^API Error: (5\d\d|Server is temporarily|Connection|Request timed out)/.test(words)
  ) {
    return { kind: 'passing-fault', message }
  }
  if (reason.startsWith('aborted')) return { kind: 'lost', message: 'Claude Code was interrupted.' }
  return { kind: 'failed', message }
}

async function limited(failure: Failure, message: string): Promise<Verdict> {
  const { rateLimit, model = 'its model', now, zone } = failure
  // A reading that allowed the last request says nothing about this refusal.
  const refusal = rateLimit?.status === 'rejected' ? rateLimit : null
  const type = refusal?.rateLimitType
  const named = type === OWN_WINDOW ? model : (type ?? message.split('limit')[0] ?? '')
  return {
    kind: 'limited',
    until: refusal?.resetsAt
      ? refusal.resetsAt * 1000
      : await parseResetTime(message, { now, zone, bareTime: 'next' }),
    window: type
      ? windowName(type === OWN_WINDOW ? 'seven_day' : type)
      : (/5-hour|weekly/.exec(message)?.[0] ?? null),
    model: MODEL.exec(named)?.[1]?.toLowerCase() ?? (type === OWN_WINDOW ? model : null),
    message,
  }
}
