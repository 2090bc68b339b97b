import { variable } from '../../process/environment.ts'
import { parseJson } from '../../process/parse-json.ts'
import type { Tokens, Verdict } from '../call/call.ts'
import { nothingSeen, type Aftermath, type OutputReader, type Seen } from '../provider.ts'
import { codexFailure, limited } from './failure.ts'
import { bareCommand, parseCodexLine } from './protocol.ts'
import { readRateLimits } from './quota.ts'
import { readRollout, type Rollout } from './rollout.ts'
import { withoutAddedNulls } from './strict-schema.ts'

/** Codex reports no denials. These are what its sandboxes make a command print. */
const SANDBOX_REFUSAL = /Read-only file system|Operation not permitted/

export function createCodexReader(): OutputReader {
  const seen = nothingSeen()
  let ending: { failure: string | null } | null = null
  let sessionTokens: Tokens | null = null
  let started = false

  return {
    seen,

    read(value) {
      const line = parseCodexLine(value)
      switch (line?.type) {
        case 'thread.started':
          started = true
          seen.sessionId = line.thread_id
          return
        case 'error':
          seen.retrying = line.message
          return
        case 'item.started':
        case 'item.completed': {
          const { item } = line
          if (item.type !== 'error') seen.retrying = null
          if (item.type === 'agent_message') seen.text = item.text
          if (item.type !== 'command_execution') return
          const refused = item.status === 'failed' && SANDBOX_REFUSAL.test(item.aggregated_output)
          if (refused || item.status === 'declined')
            seen.denials.push({ tool: 'shell', command: bareCommand(item.command) })
          return
        }
        case 'turn.completed':
          ending = { failure: null }
          sessionTokens = line.usage
          return
        case 'turn.failed':
          ending = { failure: line.error.message || 'Codex failed and did not say why.' }
          return
        default:
      }
    },

    async finish(aftermath) {
      const { call, invocation, stderr, endedAt } = aftermath
      const rollout =
        started && seen.sessionId ? await readRollout(call.env, seen.sessionId, endedAt) : null
      const total = sessionTokens ?? rollout?.tokens
      if (total) seen.tokens = since(invocation.tokensBefore, total)
      seen.quota = rollout?.limits?.windows ?? []
      if (!ending) {
        if (started || !stderr.includes('no rollout found')) return null
        return { kind: 'session-unknown', message: `Codex has no session ${seen.sessionId}.` }
      }
      if (ending.failure !== null) return judge(ending.failure, seen, rollout, aftermath)
      if (call.schema) seen.structured = withoutAddedNulls(parseJson(seen.text), call.schema)
      return { kind: 'done' }
    },
  }
}

async function judge(
  message: string,
  seen: Seen,
  rollout: Rollout | null,
  { call, cli, endedAt }: Aftermath,
): Promise<Verdict> {
  const verdict = codexFailure(message, rollout?.error)
  if (verdict !== 'limited') return verdict
  const live = cli && (await readRateLimits(cli))
  const quota = live?.windows.some(({ used }) => used >= 1) ? live.windows : seen.quota
  seen.quota = quota.length > 0 ? quota : (live?.windows ?? [])
  return limited(message, quota, { now: endedAt, zone: variable(call.env, 'TZ') })
}

/** Codex counts from the start of the session. */
function since(before: Tokens | undefined, total: Tokens): Tokens {
  if (!before || before.output > total.output) return total
  const part = (key: keyof Tokens): number => Math.max(0, total[key] - before[key])
  return { input: part('input'), cached: part('cached'), output: part('output') }
}
