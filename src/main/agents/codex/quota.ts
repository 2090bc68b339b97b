import { z } from 'zod'
import { parseJson } from '../../process/parse-json.ts'
import type { Cli } from '../call/cli.ts'
import { quotaWindow, type Limits } from './limits.ts'
import { readRollout } from './rollout.ts'

const TIMEOUT_MS = 15_000

const window = z
  .object({
    usedPercent: z.number(),
    windowDurationMins: z.number().nullish(),
    resetsAt: z.number().nullish(),
  })
  .transform((given) => [quotaWindow(given.usedPercent, given.windowDurationMins, given.resetsAt)])
  .catch([])
const replySchema = z.object({
  id: z.number(),
  result: z
    .object({
      rateLimits: z.object({
        primary: window,
        secondary: window,
        credits: z.object({ hasCredits: z.boolean() }).catch({ hasCredits: false }),
      }),
    })
    .nullable()
    .catch(null),
})

/** Asks `codex app-server`, which calls no model. Null when it cannot say. */
export async function readRateLimits(cli: Cli): Promise<Limits | null> {
  const { execa } = await import('execa')
  const server = execa(cli.command, [...cli.args, 'app-server'], {
    env: cli.env,
    extendEnv: false,
    stderr: 'ignore',
    timeout: TIMEOUT_MS,
    reject: false,
  })
  const send = (message: object): void => void server.stdin.write(`${JSON.stringify(message)}\n`)
  let limits: Limits | null = null
  send({ id: 1, method: 'initialize', params: { clientInfo: { name: 'downbeat', version: '1' } } })
  for await (const line of server) {
    const reply = replySchema.safeParse(parseJson(line)).data
    if (reply?.id === 1) {
      send({ method: 'initialized' })
      send({ id: 2, method: 'account/rateLimits/read' })
    } else if (reply?.id === 2) {
      const given = reply.result?.rateLimits
      if (given) limits = { windows: [...given.primary, ...given.secondary], ...given.credits }
      server.kill()
    }
  }
  return limits
}

/** Whether a call made now would be paid from credits. */
export async function spendsCredits(cli: Cli): Promise<boolean> {
  // Asking takes a moment, so it is spared an account whose latest session shows no credits.
  const latest = (await readRollout(cli.env, null))?.limits
  if (!latest?.hasCredits) return false
  const { windows, hasCredits } = (await readRateLimits(cli)) ?? latest
  return (
    hasCredits &&
    windows.some(({ used, resetsAt }) => used >= 1 && (resetsAt ?? Infinity) > Date.now())
  )
}
