import { readdir } from 'node:fs/promises'
import { join } from 'node:path'
import { z } from 'zod'
import type { Environment } from '../../process/environment.ts'
import { linesBefore } from '../../process/lines.ts'
import { parseJson } from '../../process/parse-json.ts'
import type { Tokens } from '../call/call.ts'
import { codexHome } from './config.ts'
import { quotaWindow, type Limits } from './limits.ts'
import { usageSchema } from './protocol.ts'

/** The latest sessions may have only just started, and hold no reading yet. */
const SESSIONS_TO_TRY = 20

const window = z
  .object({
    used_percent: z.number(),
    window_minutes: z.number().nullish(),
    resets_at: z.number().nullish(),
  })
  .transform((given) => [quotaWindow(given.used_percent, given.window_minutes, given.resets_at)])
  .catch([])
const lineSchema = z.object({
  timestamp: z.string(),
  payload: z.discriminatedUnion('type', [
    z.object({
      type: z.literal('token_count'),
      info: z.object({ total_token_usage: usageSchema }).nullable().catch(null),
      rate_limits: z
        .object({
          primary: window,
          secondary: window,
          credits: z.object({ has_credits: z.boolean() }).catch({ has_credits: false }),
        })
        .nullable()
        .catch(null),
    }),
    z.object({
      type: z.literal('task_complete'),
      error: z.object({ codex_error_info: z.string() }).nullable().catch(null),
    }),
  ]),
})

/** What Codex keeps in a session's own file and leaves out of its output. */
export interface Rollout {
  /** Of the whole session. */
  tokens?: Tokens
  limits?: Limits
  /** The code of the error that ended the last turn. */
  error?: string
}

/** A session as it stood at `until`. With no id, the latest session that has a quota reading. */
export async function readRollout(
  env: Environment,
  id: string | null,
  until = Infinity,
): Promise<Rollout | null> {
  const home = codexHome(env)
  if (!home) return null
  let tried = 0
  for await (const path of newestFirst(join(home, 'sessions'))) {
    if (id !== null && !path.endsWith(`${id}.jsonl`)) continue
    const rollout = await readBackward(path, until)
    if (id !== null || rollout.limits) return rollout
    if (++tried === SESSIONS_TO_TRY) break
  }
  return null
}

async function readBackward(path: string, until: number): Promise<Rollout> {
  const rollout: Rollout = {}
  let latest = true
  for await (const lines of linesBefore(path, Infinity, false)) {
    for (const { text } of lines) {
      if (!text || !/"(token_count|task_complete)"/.test(text)) continue
      const line = lineSchema.safeParse(parseJson(text)).data
      if (!line || Date.parse(line.timestamp) > until) continue
      const { payload } = line
      if (payload.type === 'task_complete' && latest)
        rollout.error = payload.error?.codex_error_info
      latest = false
      if (payload.type !== 'token_count') continue
      const { info, rate_limits: given } = payload
      if (given)
        rollout.limits ??= {
          windows: [...given.primary, ...given.secondary],
          hasCredits: given.credits.has_credits,
        }
      if (info) return { ...rollout, tokens: info.total_token_usage }
    }
  }
  return rollout
}

/** Folders are named by year, month and day, and files by time. */
async function* newestFirst(folder: string): AsyncGenerator<string> {
  const entries = await readdir(folder, { withFileTypes: true }).catch(() => [])
  for (const entry of entries.toSorted((a, b) => (a.name < b.name ? 1 : -1))) {
    const path = join(folder, entry.name)
    if (entry.isDirectory()) yield* newestFirst(path)
    else if (entry.name.endsWith('.jsonl')) yield path
  }
}
