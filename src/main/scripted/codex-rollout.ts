import { appendFileSync, mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { readWindows, type Limit, type Windows } from './account.ts'
import type { Tokens } from './sessions.ts'
import { homeOf, type Stage } from './stage.ts'

export const CODEX_WINDOWS = [
  { slot: 'primary', name: 'fiveHour', minutes: 300 },
  { slot: 'secondary', name: 'weekly', minutes: 10_080 },
] as const

export const percentOf = (window: Windows[keyof Windows]): number => Math.round(window.used * 100)

export function codexUsage({ input, output }: Tokens): object {
  return {
    input_tokens: input,
    cached_input_tokens: 0,
    cache_write_input_tokens: 0,
    output_tokens: output,
    reasoning_output_tokens: 0,
  }
}

/** Codex keeps its quota readings out of its output, in a file for each session. */
export function recordReading(
  stage: Stage,
  session: string,
  tokens: Tokens,
  limit: Limit | null,
): void {
  const windows = readWindows(stage, 'codex', limit)
  const slots = CODEX_WINDOWS.map(({ slot, name, minutes }) => [
    slot,
    windows && {
      used_percent: percentOf(windows[name]),
      window_minutes: minutes,
      resets_at: windows[name].resetsAt,
    },
  ])
  const payload = {
    type: 'token_count',
    info: { total_token_usage: codexUsage(tokens) },
    rate_limits: { limit_id: 'codex', credits: null, ...Object.fromEntries(slots) },
  }
  const folder = join(homeOf(stage.folder, 'codex'), 'sessions')
  const line = JSON.stringify({ timestamp: new Date().toISOString(), type: 'event_msg', payload })
  mkdirSync(folder, { recursive: true })
  appendFileSync(join(folder, `rollout-${session}.jsonl`), `${line}\n`)
}
