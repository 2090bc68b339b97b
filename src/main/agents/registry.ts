import { InputError } from '../../shared/input-error.ts'
import { claude } from './claude/provider.ts'
import { codex } from './codex/provider.ts'
import type { Provider } from './provider.ts'

export interface ProviderRegistry {
  ids: string[]
  get(id: string): Provider
}

export function createProviderRegistry(members: readonly Provider[]): ProviderRegistry {
  const byId = new Map(members.map((provider) => [provider.id, provider]))
  const ids = [...byId.keys()]
  return {
    ids,
    get(id) {
      const provider = byId.get(id)
      if (provider) return provider
      throw new InputError(`There is no provider "${id}". Choose one of: ${ids.join(', ')}.`)
    },
  }
}

export const providers = createProviderRegistry([claude, codex])
