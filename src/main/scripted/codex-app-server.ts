import { createInterface } from 'node:readline'
import { lastLimit, readWindows, type Windows } from './account.ts'
import { CODEX_WINDOWS, percentOf } from './codex-rollout.ts'
import type { Stage } from './stage.ts'
import { printLine } from './terminal.ts'

/** The part of `codex app-server` that tells the quota. It serves until stdin closes. */
export async function serveRateLimits(stage: Stage): Promise<number> {
  let isInitialized = false
  for await (const line of createInterface({ input: process.stdin })) {
    if (!line.trim()) continue
    const { id, method }: { id?: number | string; method: string } = JSON.parse(line)
    if (id === undefined) continue
    const refuse = (message: string): void => printLine({ id, error: { code: -32600, message } })
    if (method === 'initialize') {
      isInitialized = true
      printLine({ id, result: { userAgent: 'scripted' } })
    } else if (!isInitialized) refuse('Not initialized')
    else if (method !== 'account/rateLimits/read')
      refuse(`Invalid request: unknown variant \`${method}\``)
    else if (stage.scenario.accounts?.codex?.signedIn === false) {
      refuse('codex account authentication required to read rate limits')
    } else {
      const rateLimits = rateLimitsOf(readWindows(stage, 'codex', lastLimit(stage, 'codex')))
      printLine({ id, result: { rateLimits, rateLimitsByLimitId: { codex: rateLimits } } })
    }
  }
  return 0
}

function rateLimitsOf(windows: Windows | null): object {
  const slots = CODEX_WINDOWS.map(({ slot, name, minutes }) => [
    slot,
    windows && {
      usedPercent: percentOf(windows[name]),
      windowDurationMins: minutes,
      resetsAt: windows[name].resetsAt,
    },
  ])
  return { limitId: 'codex', planType: 'plus', credits: null, ...Object.fromEntries(slots) }
}
