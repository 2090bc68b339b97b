import type { ReactNode } from 'react'
import { instantInWords } from '../../shared/views/queue.ts'
import { visible } from '../../shared/visible.ts'
import { formatDuration } from '../format/time.ts'
import { useConsole } from '../state/store.ts'
import { useNow } from '../state/use-now.ts'
import { useQuery } from '../state/use-query.ts'
import { useSettled } from '../state/use-settled.ts'
import { Field, Input } from '../ui/fields.tsx'
import { Select } from '../ui/select.tsx'

const TYPING_MS = 250
const MOST_RUNS = 30

export interface Start {
  after: string | null
  at: string
}

interface StartFieldsProps {
  repo: string
  /** The run that is being queued, unless it is a new one. */
  runId?: string
  start: Start
  onChange: (change: Partial<Start>) => void
}

/** Which run to follow and when to start, with the instant that the words are taken to mean. */
export function StartFields({ repo, runId, start, onChange }: StartFieldsProps): ReactNode {
  const runs = useConsole((state) => state.runs)
  const now = useNow(60_000)
  const text = useSettled(start.at.trim(), TYPING_MS)
  const time = useQuery('queue.time', text ? { text } : null, now)
  const chosen = runs.find(({ id }) => id === start.after)
  const others = runs
    .filter((run) => run.repo === repo && run.id !== runId && run !== chosen)
    .filter(({ archived, status }) => !archived && status !== 'cancelled')
    .sort((a, b) => b.createdAt - a.createdAt)
    .slice(0, MOST_RUNS)
  const options = [...others, ...(chosen ? [chosen] : [])]
    .sort((a, b) => b.createdAt - a.createdAt)
    .map(({ id, title }) => ({ value: id, label: visible(title) }))
  const understood =
    text && time.data
      ? `${instantInWords(time.data, now)}, in ${formatDuration(time.data - now)}`
      : null

  return (
    <div className="flex flex-col gap-1">
      <div className="grid grid-cols-2 gap-2.5">
        <Field label="Start after">
          <Select<string | null>
            options={[{ value: null, label: 'No other run' }, ...options]}
            value={chosen?.id ?? null}
            onChange={(after) => onChange({ after })}
          />
        </Field>
        <Field label="Start at">
          <Input
            placeholder="18:00, in 2 hours"
            aria-invalid={text !== '' && !!time.error}
            value={start.at}
            onChange={(event) => onChange({ at: event.target.value })}
          />
        </Field>
      </div>
      <div aria-live="polite" className="text-sm wrap-anywhere">
        {chosen && <p className="text-dim">From that run’s branch, once it is done.</p>}
        {text && time.error ? (
          <p className="text-failed">{time.error}</p>
        ) : (
          understood && <p className="text-dim">{understood}.</p>
        )}
      </div>
    </div>
  )
}
