import { MOST_IDLE_MS } from '../../shared/forecast/window-rates.ts'
import type { ProviderId } from '../../shared/settings.ts'
import type { Reading } from '../../shared/views/provider.ts'
import type { Payer, ProviderStatus, QuotaWindow } from '../agents/call/call.ts'
import { checkProvider, readQuota } from '../agents/call/status.ts'
import type { ProviderRow } from '../store/rows/provider.ts'
import { readSettings } from '../store/settings.ts'
import type { Store } from '../store/store.ts'
import type { Tools } from '../store/tools.ts'
import { askForProbe } from './blocks.ts'

export const PAYERS: Record<Payer, string> = {
  subscription: 'subscription',
  'api-key': 'API key',
  overage: 'paid overage',
  'other-backend': 'another backend',
}

export const readProvider = (store: Store, id: ProviderId): ProviderRow =>
  store.providers.get(id) ?? {
    id,
    status: null,
    payer: null,
    quota: [],
    quotaReadAt: null,
    lastStartAt: 0,
    reopenedAt: 0,
    failedAtOnce: [],
  }

export function updateProvider(store: Store, id: ProviderId, changes: Partial<ProviderRow>): void {
  store.atomically(() => store.providers.put({ ...readProvider(store, id), ...changes }))
}

/** None, if the CLI reported no window. */
export function readingsOf(reported: QuotaWindow[], at: number): Reading[] {
  const windows = reported.map(({ name, used, resetsAt }) => ({
    name,
    usedPercent: Math.round(used * 100),
    resetsAt,
  }))
  return windows.length > 0 ? [{ at, windows }] : []
}

export function recordQuota(
  store: Store,
  id: ProviderId,
  windows: QuotaWindow[],
  readAt: number,
): void {
  const [reading] = readingsOf(windows, readAt)
  // A call that is collected after a restart may bring an older reading than the one in hand.
  if (!reading || readAt < (readProvider(store, id).quotaReadAt ?? 0)) return
  updateProvider(store, id, { quota: reading.windows, quotaReadAt: readAt })
}

/** Codex reports only at a call's end, so a recent reading has to stand for its start. */
export function recentReadings(store: Store, id: ProviderId): Reading[] {
  const { quota: windows, quotaReadAt: at } = readProvider(store, id)
  return at !== null && store.now() - at < MOST_IDLE_MS ? [{ at, windows }] : []
}

/** Only some CLIs tell their quota with no model call. The others keep their last reading. */
export async function askForQuota(
  { store, env }: Tools<'store' | 'env'>,
  id: ProviderId,
): Promise<void> {
  const windows = await readQuota(id, await env)
  if (windows) recordQuota(store, id, windows, store.now())
}

/** Runs the CLI, with no model call, and records whether it is there and signed in. */
export async function lookForProvider(
  tools: Tools<'store' | 'env'>,
  id: ProviderId,
  cwd?: string,
): Promise<ProviderStatus> {
  const { store } = tools
  const billing = readSettings(store).billing[id]
  const found = await checkProvider(id, { env: await tools.env, billing, cwd })
  const { signedIn, version, problem, payer } = found
  const status = { found: found.found, signedIn, version, problem: problem?.message ?? null }
  updateProvider(store, id, { status, payer: payer && PAYERS[payer] })
  // Only a call can show that a login is valid again, and a refused one costs nothing.
  const signedOut = store.blocks
    .all()
    .filter((block) => block.id === id && block.cause === 'sign-in')
  if (!problem) askForProbe(store, signedOut)
  return found
}

/** Of the windows that have eaten into the reserve, the one that resets last. */
export function windowInReserve(
  { quota }: ProviderRow,
  reservePercent: number,
  now: number,
): (ProviderRow['quota'][number] & { resetsAt: number }) | undefined {
  if (reservePercent === 0) return undefined
  // With no reset time, nothing would ever bring a newer reading.
  const windows = quota.flatMap(({ resetsAt, ...window }) =>
    resetsAt !== null && resetsAt > now && window.usedPercent >= 100 - reservePercent
      ? { ...window, resetsAt }
      : [],
  )
  return windows.sort((a, b) => b.resetsAt - a.resetsAt)[0]
}
