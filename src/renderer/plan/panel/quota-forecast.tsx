import { useDeferredValue, useMemo, type ReactNode } from 'react'
import { forecastPlan } from '../../../shared/forecast/forecast.ts'
import { othersAtWork, startOf } from '../../../shared/forecast/outlook.ts'
import { applySplit, bestSplit } from '../../../shared/forecast/split.ts'
import { forecastInWords, splitInWords } from '../../../shared/forecast/words.ts'
import type { Costs } from '../../../shared/views/forecast.ts'
import { visible } from '../../../shared/visible.ts'
import { useConsole } from '../../state/store.ts'
import { useNow } from '../../state/use-now.ts'
import { Button } from '../../ui/button.tsx'
import { Section } from '../../ui/section.tsx'
import { formatsAt } from '../forecast-range.ts'
import type { Review } from '../use-review.ts'

/** Whether the quota will last for the plan on screen, with its unsaved edits. */
export function QuotaForecast({ review, costs }: { review: Review; costs: Costs }): ReactNode {
  const { run, edits } = review
  const graph = useDeferredValue(review.graph)
  const now = useNow(60_000)
  const providers = useConsole((state) => state.providers)
  const settings = useConsole((state) => state.settings)
  const others = useConsole((state) => othersAtWork(state.runs, run.id))
  const startsAt = startOf(run, now)
  const { forecast, split } = useMemo(() => {
    const outlook = { costs, providers, run: run.settings, settings, startsAt }
    const forecast = forecastPlan(graph, outlook)
    return { forecast, split: bestSplit(graph, outlook, forecast) }
  }, [graph, costs, providers, run.settings, settings, startsAt])
  const formats = formatsAt(now)
  const context = {
    tokens: run.tokens,
    maxTokens: run.settings.maxTokens,
    others,
    follows: !!run.queued?.after,
  }
  const { lines, notes } = forecastInWords(forecast, context, formats)
  const [headline, ...details] = lines

  return (
    <Section title="Will the quota last?">
      {headline && <p>{headline}</p>}
      <p className="text-dim">{visible([...details, ...notes].join(' '))}</p>
      {split && (
        <div className="flex flex-col items-start gap-2 rounded-lg border bg-card px-3 py-2.5">
          <p className="wrap-anywhere">{visible(splitInWords(split, formats))}</p>
          <Button size="sm" onClick={() => edits.apply(applySplit(edits.draft, split))}>
            Use this split
          </Button>
        </div>
      )}
    </Section>
  )
}
