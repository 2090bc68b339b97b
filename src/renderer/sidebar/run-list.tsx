import { ChevronRight } from 'lucide-react'
import { useState, type KeyboardEvent, type ReactNode } from 'react'
import { useConsole } from '../state/store.ts'
import { Button } from '../ui/button.tsx'
import { cx } from '../ui/cx.ts'
import type { RunGroup } from './group-runs.ts'
import { RunRow } from './run-row.tsx'

const PAGE = 20

/** Only the selected run is a tab stop. The arrow keys reach the others, also from the search. */
export function moveAmongRuns(event: KeyboardEvent<HTMLElement>): void {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key]
  if (!step) return
  event.preventDefault()
  const stops = [...event.currentTarget.querySelectorAll<HTMLElement>('input, [data-run]')]
  stops[stops.findIndex((stop) => stop === event.target) + step]?.focus()
}

export function RunList({ group, searching }: { group: RunGroup; searching: boolean }): ReactNode {
  const [limit, setLimit] = useState(PAGE)
  const [opened, setOpened] = useState(false)
  const runId = useConsole((state) => state.runId)
  const folds = group.name === 'Archived' && !searching
  const open = !folds || opened
  const shown = group.runs.filter((run, index) => (open && index < limit) || run.id === runId)
  const more = group.runs.length - shown.length

  return (
    <section aria-label={group.name} className="flex flex-col gap-1">
      <h2 className="caption px-2">
        {folds ? (
          <button
            type="button"
            aria-expanded={opened}
            className="flex items-center gap-1 hover:text-text"
            onClick={() => setOpened(!opened)}
          >
            Archived · {group.runs.length}
            <ChevronRight className={cx('size-3', opened && 'rotate-90')} />
          </button>
        ) : (
          group.name
        )}
      </h2>
      <ul className="flex flex-col gap-0.5">
        {shown.map((run) => (
          <RunRow key={run.id} run={run} />
        ))}
      </ul>
      {open && more > 0 && (
        <Button variant="quiet" size="sm" onClick={() => setLimit(limit + 5 * PAGE)}>
          Show more ({more})
        </Button>
      )}
    </section>
  )
}
