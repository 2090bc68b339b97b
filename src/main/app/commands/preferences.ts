import type { Handlers } from '../../../shared/contract.ts'
import { providerSchema } from '../../../shared/settings.ts'
import { askForProbe } from '../../capacity/blocks.ts'
import { providerViews } from '../../capacity/provider-views.ts'
import { askForQuota, lookForProvider } from '../../capacity/providers.ts'
import { readSettings } from '../../store/settings.ts'
import { type Backend, requireRun } from '../backend.ts'
import { requireKnownServers } from '../mcp-servers.ts'
import { unsettleWaitingRuns } from '../views/summary.ts'

export function preferenceHandlers(
  backend: Backend,
): Handlers<'settings.update' | 'providers.get' | 'providers.check' | 'draft.get' | 'draft.set'> {
  const { store } = backend
  const draftId = (runId: string | null, key: string): string => `${runId ?? ''}/${key}`
  return {
    async 'settings.update'({ patch }) {
      const servers = { wanted: patch.run?.mcpServers, before: readSettings(store).run.mcpServers }
      const roots = store.repositories.all().map(({ id }) => id)
      await requireKnownServers(backend, servers, [process.cwd(), ...roots])
      store.atomically(() => {
        const before = store.preferences.get('settings')?.patch
        store.preferences.put({
          id: 'settings',
          patch: {
            ...before,
            ...patch,
            run: { ...before?.run, ...patch.run },
            billing: { ...before?.billing, ...patch.billing },
          },
        })
        if (patch.billing)
          askForProbe(
            store,
            store.blocks.all().filter(({ cause }) => cause === 'billing'),
          )
        unsettleWaitingRuns(store)
      })
      if (patch.billing) await checkProviders(backend)
      return readSettings(store)
    },
    'providers.get': () => providerViews(store),
    async 'providers.check'() {
      await checkProviders(backend)
      return providerViews(store)
    },
    'draft.get': ({ runId, key }) => store.drafts.get(draftId(runId, key))?.value ?? null,
    'draft.set'({ runId, key, value }) {
      if (value === null) store.drafts.remove(draftId(runId, key))
      else
        store.drafts.put({
          id: draftId(runId, key),
          runId: runId && requireRun(backend, runId).id,
          value,
        })
    },
  }
}

async function checkProviders(backend: Backend): Promise<void> {
  await Promise.all(
    providerSchema.options.map(async (provider) => {
      const { problem } = await lookForProvider(backend, provider)
      if (!problem) await askForQuota(backend, provider)
    }),
  )
}
