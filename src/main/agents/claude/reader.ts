import { variable } from '../../process/environment.ts'
import type { Denial, QuotaWindow, Tokens } from '../call/call.ts'
import { nothingSeen, type OutputReader } from '../provider.ts'
import { claudeFailure, windowName } from './failure.ts'
import {
  parseClaudeLine,
  retryMessage,
  type RateLimit,
  type Result,
  type Usage,
} from './protocol.ts'

export function createClaudeReader(): OutputReader {
  const seen = nothingSeen()
  let result: Result | null = null
  let rateLimit: RateLimit | null = null
  let error = ''
  const totals: Usage[] = []
  /** A call that is killed gives no total, so each message's count is kept until one comes. */
  const sinceTotal = new Map<string, Usage>()

  return {
    seen,

    read(value) {
      const line = parseClaudeLine(value)
      switch (line?.type) {
        case 'system':
          if (line.subtype === 'api_retry') seen.retrying = retryMessage(line)
          if (line.subtype !== 'init') return
          // A second start makes the result before it no longer the last word.
          result = null
          seen.model = line.model
          seen.sessionId = line.session_id ?? seen.sessionId
          seen.payer = line.apiKeySource === 'none' ? (seen.payer ?? 'subscription') : 'api-key'
          return
        case 'assistant':
          error = line.error ?? ''
          if (error) return
          seen.retrying = null
          if (line.message.usage) sinceTotal.set(line.message.id, line.message.usage)
          for (const block of line.message.content)
            if (block?.type === 'text') seen.text = block.text
          return
        case 'rate_limit_event': {
          rateLimit = line.rate_limit_info
          if (rateLimit.isUsingOverage || rateLimit.overageInUse) seen.payer = 'overage'
          const quota = quotaOf(rateLimit)
          if (quota.length > 0) seen.quota = quota
          return
        }
        case 'result':
          result = line
          if (line.usage) {
            totals.push(line.usage)
            sinceTotal.clear()
          }
          seen.denials.push(...line.permission_denials.map(denialOf))
          if (line.is_error) return
          seen.text = line.result || seen.text
          seen.structured = line.structured_output
          return
        default:
      }
    },

    async finish({ call, endedAt }) {
      seen.tokens = sum([...totals, ...sinceTotal.values()])
      if (!result) return null
      if (!result.is_error) return { kind: 'done' }
      return claudeFailure({
        result,
        rateLimit,
        error,
        model: seen.model,
        now: endedAt,
        zone: variable(call.env, 'TZ'),
      })
    },
  }
}

function quotaOf({
  unifiedWindows,
  rateLimitType,
  utilization,
  resetsAt,
}: RateLimit): QuotaWindow[] {
  const named =
    rateLimitType && utilization !== undefined ? { [rateLimitType]: { utilization, resetsAt } } : {}
  return Object.entries({ ...named, ...unifiedWindows }).map(([type, window]) => ({
    name: windowName(type),
    used: Math.min(window.utilization, 1),
    resetsAt: window.resetsAt ? window.resetsAt * 1000 : null,
  }))
}

function denialOf({ tool_name, tool_input }: Result['permission_denials'][number]): Denial {
  const wanted = ['command', 'file_path', 'notebook_path', 'path', 'skill']
    .map((key) => tool_input[key])
    .find(Boolean)
  return { tool: tool_name, command: typeof wanted === 'string' ? wanted : tool_name }
}

function sum(usages: Usage[]): Tokens {
  const tokens = { input: 0, cached: 0, output: 0 }
  for (const usage of usages) {
    tokens.input += usage.input_tokens + usage.cache_creation_input_tokens
    tokens.cached += usage.cache_read_input_tokens
    tokens.output += usage.output_tokens
  }
  return tokens
}
