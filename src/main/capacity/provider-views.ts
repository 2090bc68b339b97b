import { providerSchema } from '../../shared/settings.ts'
import type { ProviderView } from '../../shared/views/provider.ts'
import { readProvider } from './providers.ts'
import type { BlockRow, ProviderRow } from '../store/rows/provider.ts'
import type { Store } from '../store/store.ts'

const STATES: Record<BlockRow['cause'], ProviderView['state']> = {
  limit: 'limited',
  fault: 'backing-off',
  breaker: 'backing-off',
  'sign-in': 'signed-out',
  billing: 'billing',
}

export function providerViews(store: Store): ProviderView[] {
  const now = store.now()
  // A block stays until a call gets through, but one whose time is up is no longer news.
  const blocks = store.blocks
    .all()
    .filter(({ runId, cause }) => runId === null || cause === 'fault')
    .filter(({ probeAt }) => (probeAt ?? Infinity) > now)
  return providerSchema.options.map((provider) => {
    const { status, payer, quota, quotaReadAt } = readProvider(store, provider)
    const block = blocks.find((block) => block.provider === provider)
    return {
      provider,
      state: block && status?.found !== false ? STATES[block.cause] : stateOf(status),
      message: block?.message ?? status?.problem ?? null,
      until: block?.resetsAt ?? null,
      version: status?.version ?? null,
      payer,
      quota,
      quotaReadAt,
    }
  })
}

function stateOf(status: ProviderRow['status']): ProviderView['state'] {
  if (!status) return 'unknown'
  if (!status.found) return 'missing'
  if (!status.signedIn) return 'signed-out'
  return status.problem ? 'billing' : 'ready'
}
