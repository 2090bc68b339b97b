import { rmSync } from 'node:fs'
import { join } from 'node:path'
import type { Provider, Quota } from './scenario.ts'
import type { Stage } from './stage.ts'
import { readJson, replaceJson } from './state-files.ts'

export interface Limit {
  window: keyof Quota
  /** Epoch seconds, as both CLIs report it. */
  resetsAt: number | null
  lasting: boolean
  /** The session that ran into it. */
  session: string
}

export type Windows = Record<keyof Quota, { used: number; resetsAt: number }>

const HOUR = 3600
const DAY = 24 * HOUR

const limitFile = (folder: string, provider: Provider): string =>
  join(folder, 'accounts', `${provider}-limit.json`)
const quotaFile = (folder: string, provider: Provider): string =>
  join(folder, 'accounts', `${provider}-quota.json`)

export function recordLimit({ folder }: Stage, provider: Provider, limit: Limit): void {
  replaceJson(limitFile(folder, provider), limit)
}

export function recordQuota({ folder }: Stage, provider: Provider, quota: Quota): void {
  replaceJson(quotaFile(folder, provider), quota)
}

/** Ends the provider's usage limit now, as buying credit would. */
export function liftLimit(folder: string, provider: Provider): void {
  rmSync(limitFile(folder, provider), { force: true })
}

/**
 * The limit that refuses a call from this session, if any. One that refuses nothing is still kept
 * until its session is back or its time is up, because Codex is asked for the reset afterwards.
 */
export function refusingLimit(stage: Stage, provider: Provider, session: string): Limit | null {
  const limit = lastLimit(stage, provider)
  if (!limit) return null
  const hasReset = limit.resetsAt !== null && limit.resetsAt * 1000 <= Date.now()
  if (limit.lasting && !hasReset) return limit
  if (hasReset || limit.session === session) liftLimit(stage.folder, provider)
  return null
}

export function lastLimit({ folder }: Stage, provider: Provider): Limit | null {
  return readJson<Limit>(limitFile(folder, provider)) ?? null
}

/** The provider's latest quota reading, with the window of `limit` shown as used up. */
export function readWindows(stage: Stage, provider: Provider, limit: Limit | null): Windows | null {
  const quota =
    readJson<Quota>(quotaFile(stage.folder, provider)) ?? stage.scenario.accounts?.[provider]?.quota
  if (limit ? limit.resetsAt === null : !quota) return null
  const now = Math.floor(Date.now() / 1000)
  const windows = {
    fiveHour: { used: quota?.fiveHour ?? 0, resetsAt: now - (now % HOUR) + 3 * HOUR },
    weekly: { used: quota?.weekly ?? 0, resetsAt: now - (now % DAY) + 4 * DAY },
  }
  if (limit?.resetsAt) windows[limit.window] = { used: 1, resetsAt: limit.resetsAt }
  return windows
}
