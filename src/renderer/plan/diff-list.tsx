import type { ReactNode } from 'react'
import type { Dependency, PlanDiff, TaskChange } from '../../shared/plan/compare.ts'
import type { Plan } from '../../shared/plan/schema.ts'
import { visible } from '../../shared/visible.ts'
import { count } from '../../shared/wording.ts'
import { TEXT_TONES, type Tone } from '../ui/tone.ts'
import { Prose, TaskLink } from './prose.tsx'

const MOST_LISTED = 100

/** What could flatter the score comes first, and in amber. */
export function summarize(diff: PlanDiff): { amount: number; text: string; tone: Tone }[] {
  const dependencies = (amount: number): string => count(amount, 'dependency', 'dependencies')
  const rows: [number, (amount: number) => string, Tone][] = [
    [diff.dependenciesRemoved.length, (n) => `${dependencies(n)} removed`, 'waiting'],
    [diff.changed.filter(({ shrunk }) => shrunk).length, (n) => `${n} shrunk`, 'waiting'],
    [diff.coverageLost.length, (n) => `${count(n, 'requirement')} dropped`, 'waiting'],
    [diff.removed.length, (n) => `${count(n, 'task')} removed`, 'waiting'],
    [diff.added.length, (n) => `${n} added`, 'done'],
    [diff.moved.length, (n) => `${n} moved`, 'accent'],
    [diff.changed.filter(({ shrunk }) => !shrunk).length, (n) => `${n} changed`, 'dim'],
    [diff.dependenciesAdded.length, (n) => `${dependencies(n)} added`, 'dim'],
    [diff.fields.length, () => `${diff.fields.join(', ')} changed`, 'dim'],
  ]
  return rows
    .filter(([amount]) => amount > 0)
    .map(([amount, text, tone]) => ({ amount, text: text(amount), tone }))
}

function linesOf(value: Plan[PlanDiff['fields'][number]] | null): string[] {
  if (value === null) return ['the run’s agent']
  if (typeof value === 'string') return value.split('\n').filter(Boolean)
  return value.map((item) => (typeof item === 'string' ? item : Object.values(item).join(' ')))
}

function FieldChange({
  name,
  before,
  after,
}: {
  name: string
  before: string[]
  after: string[]
}): ReactNode {
  const only = (lines: string[], others: string[]): string[] =>
    lines.filter((line) => !others.includes(line))
  const [gone, come] = [only(before, after), only(after, before)]
  return (
    <div className="grid grid-cols-[5.5rem_1fr] text-sm text-dim">
      {name}
      <div className="min-w-0">
        {gone.length + come.length === 0 && 'in another order'}
        {gone.map((line, index) => (
          <del key={index} className="block no-underline">
            − {visible(line)}
          </del>
        ))}
        {come.map((line, index) => (
          <ins key={index} className="block text-text no-underline">
            + {visible(line)}
          </ins>
        ))}
      </div>
    </div>
  )
}

interface GroupProps<Item> {
  title: string
  tone: Tone
  items: readonly Item[]
  row: (item: Item) => ReactNode
}

function Group<Item>({ title, tone, items, row }: GroupProps<Item>): ReactNode {
  if (items.length === 0) return null
  return (
    <>
      <h2 className={`text-xs leading-[19px] font-semibold ${TEXT_TONES[tone]}`}>{title}</h2>
      <ul aria-label={title} className="flex min-w-0 flex-col gap-0.5 pb-2 wrap-anywhere">
        {items.slice(0, MOST_LISTED).map((item, index) => (
          <li key={index}>{row(item)}</li>
        ))}
        {items.length > MOST_LISTED && (
          <li className="text-dim">and {items.length - MOST_LISTED} more</li>
        )}
      </ul>
    </>
  )
}

export function DiffList({
  diff,
  before,
  after,
}: {
  diff: PlanDiff
  before: Plan
  after: Plan
}): ReactNode {
  const tasks = new Map(after.tasks.map((task) => [task.id, task]))
  const link = (id: string): ReactNode => <TaskLink task={tasks.get(id) ?? { id, title: id }} />
  const dependency =
    (verb: string) =>
    ({ from, to }: Dependency): ReactNode => (
      <>
        {link(to)} {verb} {link(from)}
      </>
    )
  const change = (task: TaskChange): ReactNode => (
    <>
      {link(task.after.id)}
      {task.fields.map((field) => (
        <FieldChange
          key={field}
          name={field}
          before={linesOf(task.before[field])}
          after={linesOf(task.after[field])}
        />
      ))}
    </>
  )
  return (
    <section
      aria-label="Changes between the versions"
      tabIndex={0}
      className="@container max-h-fit min-h-0 flex-1 overflow-y-auto border-t bg-panel px-5 pt-3 pb-1 -outline-offset-2"
    >
      <div className="grid gap-x-4 @lg:grid-cols-[auto_1fr]">
        <Group
          title="Dependencies removed"
          tone="waiting"
          items={diff.dependenciesRemoved}
          row={dependency('no longer waits for')}
        />
        <Group
          title="Sizes shrunk"
          tone="waiting"
          items={diff.changed.filter(({ shrunk }) => shrunk)}
          row={(task) => (
            <>
              {link(task.after.id)} from {task.before.size} to {task.after.size}
            </>
          )}
        />
        <Group
          title="No longer covered"
          tone="waiting"
          items={diff.coverageLost}
          row={({ id, text }) => <Prose text={`${id} ${text}`} />}
        />
        <Group
          title="Tasks removed"
          tone="waiting"
          items={diff.removed}
          row={({ task }) => visible(task.title)}
        />
        <Group title="Tasks added" tone="done" items={diff.added} row={({ id }) => link(id)} />
        <Group
          title="Tasks moved"
          tone="accent"
          items={diff.moved}
          row={({ id, from, to }) => (
            <>
              {link(id)} from wave {from + 1} to {to + 1}
            </>
          )}
        />
        <Group
          title="Dependencies added"
          tone="dim"
          items={diff.dependenciesAdded}
          row={dependency('now waits for')}
        />
        <Group
          title="Tasks changed"
          tone="dim"
          items={diff.changed.filter(({ shrunk, fields }) => !shrunk || fields.length > 1)}
          row={change}
        />
        <Group
          title="Plan changed"
          tone="dim"
          items={diff.fields}
          row={(field) => (
            <FieldChange
              name={field}
              before={linesOf(before[field])}
              after={linesOf(after[field])}
            />
          )}
        />
      </div>
    </section>
  )
}
