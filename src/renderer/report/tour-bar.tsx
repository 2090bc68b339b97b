import { ArrowLeft, ChevronLeft, ChevronRight } from 'lucide-react'
import type { ReactNode } from 'react'
import { selectTab } from '../state/store.ts'
import { Button } from '../ui/button.tsx'
import { Sentence } from '../ui/sentence.tsx'
import { ConcernLabel } from './labels.tsx'
import { showStop, type Tour } from './tour.ts'

/** Above the diff: why this place is worth reading, and the way to the next. */
export function TourBar({ tour: { stops, at } }: { tour: Tour }): ReactNode {
  const stop = stops[at]
  if (!stop) return null
  const { concern, text } = stop
  return (
    <section
      aria-label="From the report"
      className="mx-5 mb-3 flex shrink-0 items-center gap-3 rounded-lg border bg-card py-1.5 pr-2 pl-1.5"
    >
      <Button variant="quiet" size="sm" onClick={() => selectTab('report')}>
        <ArrowLeft /> Report
      </Button>
      {concern && <ConcernLabel concern={concern} />}
      <p aria-live="polite" className="line-clamp-2 min-w-0 flex-1 wrap-anywhere">
        <span className="mr-1 font-medium">
          <Sentence text={text} />
        </span>{' '}
        <span className="text-dim">
          <Sentence text={concern?.note ?? ''} />
        </span>
      </p>
      {stops.length > 1 && (
        <div className="flex shrink-0 items-center gap-1.5 text-sm text-dim tabular-nums">
          <span className="mr-1">
            {at + 1} of {stops.length}
          </span>
          <Button
            size="icon-sm"
            aria-label="Previous place"
            disabled={at === 0}
            onClick={() => showStop(stops, at - 1)}
          >
            <ChevronLeft />
          </Button>
          <Button
            size="icon-sm"
            aria-label="Next place"
            disabled={at === stops.length - 1}
            onClick={() => showStop(stops, at + 1)}
          >
            <ChevronRight />
          </Button>
        </div>
      )}
    </section>
  )
}
