import type { Limit, Windows } from './account.ts'
import type { Billing } from './scenario.ts'
import type { Failure } from './take.ts'

export const CLAUDE_WINDOWS = { fiveHour: 'five_hour', weekly: 'seven_day' }

interface ApiError {
  text: string
  /** The `error` of the assistant message that carries the text. */
  error: string
  /** The fields that this message and the result share. */
  fields: Record<string, unknown>
}

export function claudeError(outcome: Failure): ApiError {
  switch (outcome.kind) {
    case 'limit':
      return {
        text: limitText(outcome.limit),
        error: 'rate_limit',
        fields: { ...status(429, 'rate_limit_error'), api_error: 'usage_limit_reached' },
      }
    case 'overloaded':
      return {
        text: 'API Error: 529 Overloaded. This is a server-side issue, usually temporary.',
        error: 'server_error',
        fields: status(529, 'overloaded_error'),
      }
    case 'signed-out':
      return {
        text: 'Failed to authenticate. API Error: 401 OAuth token has expired',
        error: 'authentication_failed',
        fields: status(401, 'authentication_error'),
      }
    case 'context-full':
      return {
        text: 'Prompt is too long',
        error: 'invalid_request',
        fields: { ...status(400, 'invalid_request_error'), terminal_reason: 'prompt_too_long' },
      }
    case 'fail':
      return {
        text: `API Error: 400 ${outcome.text}`,
        error: 'unknown',
        fields: status(400, 'invalid_request_error'),
      }
  }
}

const status = (code: number, type: string): Record<string, unknown> => ({
  api_error_status: code,
  api_error_type: type,
})

function limitText({ window, resetsAt }: Limit): string {
  const text = `You've hit your ${window === 'weekly' ? 'weekly' : '5-hour'} limit`
  if (resetsAt === null) return text
  const time = new Date(resetsAt * 1000).toLocaleTimeString('en-US', {
    timeStyle: 'short',
    timeZone: 'UTC',
  })
  return `${text} · resets ${time.replace(/\s/, '').toLowerCase()} (UTC)`
}

export function rateLimitInfo(
  windows: Windows | null,
  billing: Billing,
  limit: Limit | null,
): object {
  const isUsingOverage = billing === 'overage' && !limit
  const window = limit?.window ?? 'fiveHour'
  return {
    status: limit || isUsingOverage ? 'rejected' : 'allowed',
    isUsingOverage,
    ...(billing === 'credits' && !limit && { overageInUse: true }),
    ...((windows || limit || isUsingOverage) && {
      resetsAt: windows?.[window].resetsAt,
      rateLimitType: CLAUDE_WINDOWS[window],
      overageStatus: isUsingOverage ? 'allowed' : 'rejected',
    }),
    ...(windows && {
      unifiedWindows: {
        five_hour: { utilization: windows.fiveHour.used, resetsAt: windows.fiveHour.resetsAt },
        seven_day: { utilization: windows.weekly.used, resetsAt: windows.weekly.resetsAt },
      },
    }),
  }
}
