import type { QuotaWindow } from '../call/call.ts'

export interface Limits {
  windows: QuotaWindow[]
  /** Codex goes on past a full window by spending these. */
  hasCredits: boolean
}

/** Named by length, since some accounts have their weekly window in the first slot. */
export function quotaWindow(
  percent: number,
  minutes?: number | null,
  resetsAt?: number | null,
): QuotaWindow {
  const hours = Math.round((minutes ?? 0) / 60)
  const name =
    hours === 168 ? 'weekly' : hours > 24 ? `${Math.round(hours / 24)}-day` : `${hours}-hour`
  return {
    name: hours === 0 ? 'usage' : name,
    used: Math.min(percent / 100, 1),
    resetsAt: resetsAt ? resetsAt * 1000 : null,
  }
}
