import type { Provider } from '../../../shared/settings.ts'
import type { Payer, ProviderStatus, QuotaWindow } from '../../agents/call.ts'
import { checkProvider } from '../../agents/status.ts'
import type { ProviderRow } from '../../store/rows/provider.ts'
import type { Store } from '../../store/store.ts'
import { type Fleet, readSettings } from '../fleet.ts'

export const PAYERS: Record<Payer, string> = {
  subscription: 'subscription',
  'api-key': 'API key',
  overage: 'paid overage',
  'other-backend': 'another backend',
}

export const readProvider = (store: Store, id: Provider): ProviderRow =>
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

export function updateProvider(store: Store, id: Provider, changes: Partial<ProviderRow>): void {
  store.atomically(() => store.providers.put({ ...readProvider(store, id), ...changes }))
}

export function recordQuota(
  store: Store,
  id: Provider,
  windows: QuotaWindow[],
  readAt: number,
): void {
  // A call that is collected after a restart may bring an older reading than the one in hand.
  if (windows.length === 0 || readAt < (readProvider(store, id).quotaReadAt ?? 0)) return
  const quota = windows.map(({ name, used, resetsAt }) => ({
    name,
    usedPercent: Math.round(used * 100),
    resetsAt,
  }))
  updateProvider(store, id, { quota, quotaReadAt: readAt })
}

/** Runs the CLI, with no model call, and records whether it is there and signed in. */
export async function lookForProvider(
  fleet: Fleet,
  id: Provider,
  cwd?: string,
): Promise<ProviderStatus> {
  const billing = readSettings(fleet.store).billing[id]
  const found = await checkProvider(id, { env: await fleet.env, billing, cwd })
  const { signedIn, version, problem, payer } = found
  const status = { found: found.found, signedIn, version, problem: problem?.message ?? null }
  updateProvider(fleet.store, id, { status, payer: payer && PAYERS[payer] })
  return found
}

/** The window that has eaten into the reserve, if one has. */
export function windowInReserve(
  { quota }: ProviderRow,
  reservePercent: number,
  now: number,
): (ProviderRow['quota'][number] & { resetsAt: number }) | undefined {
  if (reservePercent === 0) return undefined
  // With no reset time, nothing would ever bring a newer reading.
  const [window] = quota.flatMap(({ resetsAt, ...window }) =>
    resetsAt !== null && resetsAt > now && window.usedPercent >= 100 - reservePercent
      ? { ...window, resetsAt }
      : [],
  )
  return window
}
