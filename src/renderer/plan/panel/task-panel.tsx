import { X } from 'lucide-react'
import type { ReactNode } from 'react'
import type { TaskNode } from '../../../shared/plan/graph.ts'
import { visible } from '../../../shared/visible.ts'
import { selectTask } from '../../state/store.ts'
import { Button } from '../../ui/button.tsx'
import { Chip } from '../../ui/chip.tsx'
import { Markdown } from '../../ui/markdown.tsx'
import { Section } from '../../ui/section.tsx'
import { Code, Prose } from '../prose.tsx'
import type { Review } from '../use-review.ts'
import { Problems } from './findings.tsx'
import { TaskForm } from './task-form.tsx'
import { TaskRelations } from './task-relations.tsx'

/** A link in the panel is gone once it is followed, so its focus passes to what it opened. */
function takeLostFocus(element: HTMLElement | null): void {
  if (document.activeElement === document.body) element?.focus()
}

export function TaskPanel({ review, node }: { review: Review; node: TaskNode }): ReactNode {
  const { editing, graph } = review
  const critical = graph.criticalPath.length > 1 && graph.criticalPath.includes(node.id)
  return (
    <section
      ref={takeLostFocus}
      aria-label="Selected task"
      tabIndex={-1}
      className="flex flex-col gap-3.5 outline-none"
      onKeyDown={({ key, nativeEvent }) =>
        key === 'Escape' && !nativeEvent.isComposing && selectTask(null)
      }
    >
      <div className="-mb-2 flex items-center gap-1.5 text-sm text-dim">
        <span className="truncate font-mono">{visible(node.id)}</span>
        <span className="shrink-0">· wave {node.wave + 1}</span>
        {critical && <Chip tone="accent">critical path</Chip>}
        <Button
          variant="quiet"
          size="icon-sm"
          className="-mr-1 ml-auto"
          aria-label="Back to the whole plan"
          title="Back to the whole plan"
          onClick={() => selectTask(null)}
        >
          <X />
        </Button>
      </div>
      {editing ? (
        <TaskForm review={review} node={node} />
      ) : (
        <TaskText review={review} node={node} />
      )}
    </section>
  )
}

function List({
  title,
  items,
  marked,
}: {
  title: string
  items: ReactNode[]
  marked?: boolean
}): ReactNode {
  if (items.length === 0) return null
  return (
    <Section title={title}>
      <ul
        className={`flex flex-col gap-0.5 wrap-anywhere ${marked ? 'list-disc pl-4 marker:text-dim' : ''}`}
      >
        {items.map((item, index) => (
          <li key={index}>{item}</li>
        ))}
      </ul>
    </Section>
  )
}

function TaskText({ review, node }: { review: Review; node: TaskNode }): ReactNode {
  const { task } = node
  const requirements = new Map(review.plan.requirements.map(({ id, text }) => [id, text]))
  const paths = (entries: string[]): ReactNode[] =>
    entries.map((entry) => <Code key={entry}>{entry}</Code>)
  return (
    <>
      <div>
        <h2 className="text-lg font-semibold wrap-anywhere">{visible(task.title)}</h2>
        <p className="mt-1 flex gap-1">
          <Chip>size {task.size}</Chip>
          <Chip>{task.agent ?? review.run.settings.agent}</Chip>
        </p>
      </div>
      <Problems
        review={review}
        errors={review.errors.filter(({ taskIds }) => taskIds.includes(task.id))}
      />
      {task.description && <Markdown text={task.description} />}
      <List
        title="Acceptance"
        marked
        items={task.acceptance.map((text) => (
          <Prose key={text} text={text} />
        ))}
      />
      <List
        title="Covers"
        items={task.covers.map((id) => (
          <span key={id}>
            <span className="font-mono text-sm text-dim">{visible(id)}</span>{' '}
            <Prose text={requirements.get(id) ?? ''} />
          </span>
        ))}
      />
      <List title="Writes" items={paths(task.writes)} />
      <List title="Reads" items={paths(task.reads)} />
      <TaskRelations review={review} node={node} />
    </>
  )
}
