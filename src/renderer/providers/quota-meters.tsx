import { useState, type ReactNode } from 'react'
import { PROVIDER_NAMES } from '../../shared/settings.ts'
import type { ProviderView } from '../../shared/views/provider.ts'
import { formatAge, formatMoment } from '../format/time.ts'
import { useConsole } from '../state/store.ts'
import { useNow } from '../state/use-now.ts'
import { Meter } from '../ui/meter.tsx'
import { PROVIDER_STATES } from './provider-state.ts'

const HOUR = 3_600_000
const NEARLY_SPENT = 90

export function QuotaMeters(): ReactNode {
  const providers = useConsole((state) => state.providers)
  return (
    <section aria-label="Quota" className="flex flex-col gap-3.5 px-4.5 pt-3 pb-4">
      {providers.map((view) => (
        <ProviderQuota key={`${view.provider} ${view.quotaReadAt} ${view.until}`} view={view} />
      ))}
    </section>
  )
}

/** An old reading gives its time in place of its age, which lets the clock stop. */
function useReading(readAt: number | null): { now: number; reading: string | null } {
  const [stopped, setStopped] = useState(readAt === null)
  const now = useNow(stopped ? null : 60_000)
  if (readAt === null) return { now, reading: null }
  if (!stopped && now - readAt >= HOUR) setStopped(true)
  return { now, reading: `read ${stopped ? formatMoment(readAt, now) : formatAge(readAt, now)}` }
}

function ProviderQuota({ view }: { view: ProviderView }): ReactNode {
  const { now, reading } = useReading(view.quotaReadAt)
  const name = PROVIDER_NAMES[view.provider]
  const limited = view.state === 'limited'
  const windows = view.quota.filter(({ resetsAt }) => resetsAt === null || resetsAt > now)
  const { word, glyph } = PROVIDER_STATES[view.state]
  const waits = glyph === 'limited' || glyph === 'attention'
  const footnote = [view.payer, reading].filter(Boolean).join(' · ')

  return (
    <div className="flex flex-col gap-1" title={view.message ?? undefined}>
      <div className="flex items-baseline justify-between gap-2">
        {name}
        <span className={`truncate text-xs ${waits ? 'text-waiting' : 'text-dim'}`}>
          {limited && view.until ? `resets ${formatMoment(view.until, now)}` : word}
        </span>
      </div>
      {limited && windows.length === 0 && (
        <Meter label={`${name} quota`} percent={100} tone="waiting" />
      )}
      {windows.map(({ name: span, usedPercent, resetsAt }) => (
        <div
          key={span}
          className="flex items-center gap-2"
          title={resetsAt ? `Resets ${formatMoment(resetsAt, now)}` : undefined}
        >
          <Meter
            label={`${name} ${span} quota`}
            percent={usedPercent}
            tone={usedPercent >= NEARLY_SPENT ? 'waiting' : 'dim'}
            className="grow"
          />
          <span className="min-w-21 text-right text-xs text-dim">
            {Math.round(usedPercent)}% of {span}
          </span>
        </div>
      ))}
      {footnote && <p className="truncate text-xs text-dim">{footnote}</p>}
    </div>
  )
}
