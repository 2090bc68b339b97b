import { useState, type ReactNode } from 'react'
import { CONCERN_LABELS, type ReportView, type Spot } from '../../shared/views/report.ts'
import { visible } from '../../shared/visible.ts'
import { quoteTitle } from '../../shared/wording.ts'
import { openTask } from '../state/store.ts'
import { Button } from '../ui/button.tsx'
import { Sentence } from '../ui/sentence.tsx'
import { ConcernLabel } from './labels.tsx'
import { Places } from './places.tsx'
import { showStop, stopsOf } from './tour.ts'

const FIRST_SHOWN = 7

/** The short list that the report leads with. */
export function Concerns({ report }: { report: ReportView }): ReactNode {
  const { concerns, tasks, reading, verdict } = report
  const [all, setAll] = useState(false)
  const more = all || concerns.length <= FIRST_SHOWN + 1 ? [] : concerns.slice(FIRST_SHOWN)
  const stops = stopsOf(concerns)
  const show = (spot: Spot): void =>
    showStop(
      stops,
      stops.findIndex((stop) => stop.spot === spot),
    )
  const nothing =
    verdict === 'met'
      ? 'Every requirement is traced to a line, and nothing was flagged on the way.'
      : 'Nothing was flagged, but the work is not shown to meet the spec. Read the diff yourself.'
  return (
    <section aria-label="Read this before merging" className="flex flex-col gap-3">
      <div className="flex items-center gap-3">
        <div className="min-w-0 flex-1">
          <h2 className="text-lg font-semibold">Read this before merging</h2>
          <p className="text-dim">{concerns.length > 0 ? reading : nothing}</p>
        </div>
        {stops.length > 1 && <Button onClick={() => showStop(stops, 0)}>Read them in turn</Button>}
      </div>
      <ul className="divide-y rounded-lg border bg-card empty:hidden">
        {concerns.slice(0, concerns.length - more.length).map((concern, index) => {
          const task = tasks.find(({ id }) => id === concern.taskId)
          return (
            <li key={index} className="flex gap-x-3 px-3.5 py-2.5 @max-xl:flex-col">
              <div className="w-31 shrink-0">
                <ConcernLabel concern={concern} />
              </div>
              <div className="min-w-0 flex-1">
                <div className="flex items-start gap-3">
                  <p className="min-w-0 flex-1 font-medium wrap-anywhere">
                    <Sentence text={concern.text} />
                  </p>
                  {task && (
                    <button
                      type="button"
                      className="-my-0.5 h-6 max-w-[35%] truncate text-sm text-dim hover:text-text hover:underline"
                      onClick={() => openTask(task.id)}
                    >
                      {visible(quoteTitle(task))}
                    </button>
                  )}
                </div>
                <p className="text-dim wrap-anywhere">
                  <Sentence text={concern.note} />
                </p>
                <Places places={concern.places} onShow={show} />
              </div>
            </li>
          )
        })}
        {more.length > 0 && (
          <li>
            <button
              type="button"
              className="w-full px-3.5 py-2 text-left text-sm text-dim -outline-offset-2 hover:text-text"
              onClick={() => setAll(true)}
            >
              Show {more.length} more:{' '}
              {[...new Set(more.map(({ kind }) => CONCERN_LABELS[kind].toLowerCase()))].join(', ')}
            </button>
          </li>
        )}
      </ul>
    </section>
  )
}
