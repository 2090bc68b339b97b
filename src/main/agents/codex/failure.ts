import { z } from 'zod'
import { parseJson } from '../../process/parse-json.ts'
import type { QuotaWindow, Verdict } from '../call/call.ts'
import { parseResetTime } from '../call/reset-time.ts'

export const SIGN_IN = 'codex login'

const OUT_OF_CREDITS = /^.{0,30}(out of credits|spend cap|quota exceeded)/i
const LIMIT = /^You['’]ve (hit|reached) your .*limit/i
const SIGNED_OUT = /status:? 401|sign in again|access token could not be refreshed|^Not logged in/i
const CONTEXT_FULL = /ran out of room|context window/i
const PASSING =
  /status:? (5\d\d|429|408)|at capacity|high demand|overloaded|stream disconnected|connection failed|error sending request|timed out/i

/** Reads the message of `turn.failed`, and the code that the session's file has for it. */
export function codexFailure(message: string, code?: string): Verdict | 'limited' {
  if (code === 'usage_limit_exceeded' || LIMIT.test(message) || OUT_OF_CREDITS.test(message))
    return 'limited'
  if (SIGNED_OUT.test(message)) {
    return {
      kind: 'needs-sign-in',
      command: SIGN_IN,
      message: `Codex is not signed in. Run \`${SIGN_IN}\`. (${message})`,
    }
  }
  if (code === 'context_window_exceeded' || CONTEXT_FULL.test(message))
    return { kind: 'context-full', message }
  return { kind: PASSING.test(message) ? 'passing-fault' : 'failed', message: inWords(message) }
}

const serverBody = z.union([
  z.object({ detail: z.string() }).transform(({ detail }) => detail),
  z.object({ error: z.object({ message: z.string() }) }).transform(({ error }) => error.message),
])

/** An error that Codex does not know is passed on as the server's raw JSON. */
const inWords = (message: string): string =>
  serverBody.safeParse(parseJson(message)).data ?? message

/** Work can go on only when every full window has reset, so the latest of them counts. */
export async function limited(
  message: string,
  quota: QuotaWindow[],
  clock: { now: number; zone: string | undefined },
): Promise<Verdict> {
  const [full] = quota
    .filter(({ used, resetsAt }) => used >= 1 && resetsAt !== null && resetsAt > clock.now - 60_000)
    .toSorted((a, b) => (b.resetsAt ?? 0) - (a.resetsAt ?? 0))
  return {
    kind: 'limited',
    until: full?.resetsAt ?? (await parseResetTime(message, { ...clock, bareTime: 'today' })),
    window: full?.name ?? null,
    model: /usage limit for (\S+?)\.(?: |$)/.exec(message)?.[1]?.toLowerCase() ?? null,
    message,
  }
}
