import type { ReactNode } from 'react'
import { PROVIDER_NAMES } from '../../shared/settings.ts'
import { useConsole } from '../state/store.ts'
import { useCommand } from '../state/use-command.ts'
import { Button } from '../ui/button.tsx'
import { Section } from '../ui/section.tsx'
import { Sentence } from '../ui/sentence.tsx'
import { Glyph } from '../ui/status.tsx'
import { PROVIDER_STATES } from './provider-state.ts'

/** Which CLIs were found, who pays for them, and what to do about one that cannot work. */
export function ProviderList(): ReactNode {
  const providers = useConsole((state) => state.providers)
  const [check, checking] = useCommand('providers.check')
  const again = (
    <Button size="sm" onClick={() => void check({})}>
      {checking ? 'Looking…' : 'Look again'}
    </Button>
  )
  return (
    <Section title="Agent CLIs" aside={again}>
      <ul className="divide-y rounded-lg border bg-card">
        {providers.map(({ provider, state, version, payer, message }) => (
          <li
            key={provider}
            className="grid grid-cols-[12px_1fr_auto] items-center gap-x-2 px-3 py-2.5"
          >
            <Glyph name={PROVIDER_STATES[state].glyph} />
            <span className="font-medium">
              {PROVIDER_NAMES[provider]}{' '}
              <span className="ml-1 font-mono text-xs font-normal text-dim">{version}</span>
            </span>
            <span className="text-sm text-dim">
              {PROVIDER_STATES[state].word}
              {payer && ` · paid by ${payer}`}
            </span>
            {message && (
              <p className="col-span-2 col-start-2 mt-0.5 text-sm text-dim wrap-anywhere">
                <Sentence text={message} />
              </p>
            )}
          </li>
        ))}
      </ul>
    </Section>
  )
}
