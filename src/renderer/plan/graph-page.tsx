import { ChevronDown } from 'lucide-react'
import { useRef, useState, type ReactNode } from 'react'
import type { PlanDiff } from '../../shared/plan/compare.ts'
import { searchFor } from '../../shared/search.ts'
import { count } from '../../shared/wording.ts'
import { useAction } from '../actions/use-action.ts'
import { selectTask, useConsole } from '../state/store.ts'
import { Chip } from '../ui/chip.tsx'
import { cx } from '../ui/cx.ts'
import { Input } from '../ui/fields.tsx'
import { Select } from '../ui/select.tsx'
import { TEXT_TONES, type Tone } from '../ui/tone.ts'
import { DiffList, summarize } from './diff-list.tsx'
import { editorOf } from './editor.ts'
import { PlanGraph } from './graph/plan-graph.tsx'
import type { Decoration } from './graph/task-card.tsx'
import type { Review } from './use-review.ts'

/** With fewer tasks, the eye is quicker than a search. */
const FEWEST_TO_SEARCH = 13

function decorations({ diff, errors }: Review): Map<string, Decoration> {
  const marks = new Map<string, Decoration>()
  // A card has room for one mark, so a later one, which matters more, takes the place.
  const mark = (id: string, tone: Tone, glyph: string, text: string): unknown =>
    marks.set(id, {
      badge: <Chip tone={tone}>{text}</Chip>,
      glyph: <b className={TEXT_TONES[tone]}>{glyph}</b>,
      tone: tone === 'failed' ? tone : undefined,
    })
  for (const { after } of diff?.changed ?? []) mark(after.id, 'dim', '~', 'changed')
  for (const { id, from, to } of diff?.moved ?? [])
    mark(id, 'accent', to < from ? '↑' : '↓', `was wave ${from + 1}`)
  for (const { id } of diff?.added ?? []) mark(id, 'done', '+', 'added')
  for (const { before, shrunk } of diff?.changed ?? []) {
    if (shrunk) mark(before.id, 'waiting', '~', `was size ${before.size}`)
  }
  for (const id of errors.flatMap(({ taskIds }) => taskIds)) mark(id, 'failed', '!', 'invalid')
  return marks
}

export function GraphPage({ review }: { review: Review }): ReactNode {
  const { run, view, version, plan, baseline, diff, editing } = review
  const selected = useConsole((state) => state.taskId)
  const [listed, setListed] = useState(false)
  const marks = decorations(review)
  const others = view.versions.filter(({ number }) => editing || number !== version.number)
  const searchable = plan.tasks.length >= FEWEST_TO_SEARCH
  return (
    <>
      <div className="@container flex shrink-0 flex-wrap items-center gap-x-2 gap-y-1 px-5 pt-2 empty:pt-1">
        {others.length > 0 && (
          <label className="flex items-center gap-2 whitespace-nowrap text-dim">
            Changes since
            <Select
              value={baseline?.number ?? null}
              options={[
                { value: null, label: 'None' },
                ...others.map(({ number }) => ({ value: number, label: `Version ${number}` })),
              ]}
              onChange={review.compareWith}
            />
          </label>
        )}
        {others.length === 0 && searchable && (
          <span className="text-dim">
            {count(plan.tasks.length, 'task')} in {count(review.graph.waves.length, 'wave')}
          </span>
        )}
        {diff && <Summary diff={diff} listed={listed} onList={setListed} />}
        {searchable && <TaskSearch review={review} selected={selected} />}
      </div>
      <PlanGraph
        plan={plan}
        agent={run.settings.agent}
        selected={selected}
        onSelect={selectTask}
        decorate={(id) => marks.get(id)}
        diff={diff}
        editing={editing ? editorOf(review) : undefined}
      />
      {baseline && diff && listed && <DiffList diff={diff} before={baseline.plan} after={plan} />}
    </>
  )
}

function Summary({
  diff,
  listed,
  onList,
}: {
  diff: PlanDiff
  listed: boolean
  onList: (listed: boolean) => void
}): ReactNode {
  const chips = summarize(diff)
  const total = chips.reduce((sum, { amount }) => sum + amount, 0)
  if (total === 0) return <span className="text-sm text-dim">No changes</span>
  return (
    <button
      type="button"
      aria-expanded={listed}
      title="List the changes"
      className="group flex h-7.5 min-w-46 flex-1 items-center gap-1 rounded-md"
      onClick={() => onList(!listed)}
    >
      {/* Chips that do not fit drop out whole. The gravest come first, and the list has them all. */}
      <span className="flex h-4.5 min-w-0 flex-wrap gap-1.5 overflow-hidden">
        {chips.map(({ text, tone }) => (
          <Chip key={text} tone={tone}>
            {text}
          </Chip>
        ))}
      </span>
      <span className="ml-auto flex shrink-0 items-center gap-1 pl-1 text-sm text-dim group-hover:text-text">
        {total} <span className="@max-lg:sr-only">{total === 1 ? 'change' : 'changes'}</span>
        <ChevronDown className={cx('size-3.5', listed && 'rotate-180')} />
      </span>
    </button>
  )
}

function TaskSearch({ review, selected }: { review: Review; selected: string | null }): ReactNode {
  const [query, setQuery] = useState('')
  const field = useRef<HTMLInputElement>(null)
  useAction('view.find', () => field.current?.select())
  function find(typed: string): string[] {
    if (typed.trim() === '') return []
    const search = searchFor(typed)
    return review.plan.tasks
      .filter(({ id, title, writes }) => search.matches(id, title, ...writes))
      .map(({ id }) => id)
  }
  const matches = find(query)
  const at = matches.indexOf(selected ?? '')
  return (
    <span className="ml-auto flex items-center gap-2">
      <span role="status" className="text-sm text-dim">
        {query.trim() &&
          (at < 0 ? count(matches.length, 'match', 'matches') : `${at + 1} of ${matches.length}`)}
      </span>
      <Input
        ref={field}
        type="search"
        aria-label="Find a task or file"
        placeholder="Find a task or file"
        className="w-44"
        value={query}
        onChange={({ target }) => {
          setQuery(target.value)
          selectTask(find(target.value)[0] ?? null)
        }}
        onKeyDown={({ key, shiftKey }) => {
          if (key === 'Enter')
            selectTask(matches.at((at + (shiftKey ? -1 : 1)) % matches.length) ?? null)
        }}
      />
    </span>
  )
}
