import { useEffect } from 'react'
import type { CallOutput } from '../../shared/contract.ts'
import { aboutSignedOut, neededProviders } from '../../shared/needed-providers.ts'
import type { PreflightFinding } from '../../shared/views/repository.ts'
import { useConsole } from '../state/store.ts'
import { command } from '../state/use-command.ts'
import type { Form } from './form.ts'

/** What is wrong with the CLIs, for this run. They are asked again whenever `version` changes. */
export function useCliFindings(
  form: Form,
  brought: CallOutput<'plan.import'> | undefined,
  version: number,
): PreflightFinding[] {
  useEffect(() => void command('providers.check', {}), [version])
  const providers = useConsole((state) => state.providers)
  const settings = { ...useConsole((state) => state.settings.run), ...form.settings }
  const read = brought && 'plan' in brought ? brought.plan : undefined
  const needed = neededProviders(
    settings,
    form.source === 'quick' ? { tasks: [{ agent: null }] } : read,
  )
  return providers.flatMap(({ provider, state, message }): PreflightFinding[] => {
    if (message === null) return []
    if (!needed.includes(provider))
      return state === 'signed-out' ? [aboutSignedOut(message, settings)] : []
    const isPassing = state === 'limited' || state === 'backing-off'
    return isPassing ? [] : [{ level: 'error', text: message }]
  })
}
