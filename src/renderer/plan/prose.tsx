import type { ReactNode } from 'react'
import type { PlanTask } from '../../shared/plan/schema.ts'
import { visible } from '../../shared/visible.ts'
import { quoteTitle } from '../../shared/wording.ts'
import { selectTask } from '../state/store.ts'
import { Glyph, type GlyphName } from '../ui/status.tsx'

/** An anchor, because a button cannot wrap in the middle of a sentence. */
export function TaskLink({ task }: { task: Pick<PlanTask, 'id' | 'title'> }): ReactNode {
  return (
    <a
      href={`#${encodeURIComponent(task.id)}`}
      className="link"
      draggable={false}
      onClick={(event) => {
        event.preventDefault()
        selectTask(task.id)
      }}
    >
      {visible(task.title) || 'Untitled task'}
    </a>
  )
}

export function Code({ children }: { children: string }): ReactNode {
  return (
    <code className="font-mono text-[0.92em] wrap-anywhere">
      {visible(children)
        .split(/(?<=\/)/)
        .flatMap((part, index) => [part, <wbr key={index} />])}
    </code>
  )
}

const escaped = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')

/** A sentence in which backticks mark code, and the quoted titles or ids of `tasks` are links. */
export function Prose({
  text,
  tasks = [],
}: {
  text: string
  tasks?: readonly PlanTask[]
}): ReactNode {
  const mentions = new Map(
    tasks
      .flatMap((task) => [[quoteTitle(task), task] as const, [`"${task.id}"`, task] as const])
      .filter(([mention]) => text.includes(mention)),
  )
  const marks = new RegExp(`(${[...mentions.keys()].map(escaped).concat('`[^`]+`').join('|')})`)
  return text.split(marks).map((part, index) => {
    if (index % 2 === 0) return visible(part)
    const task = mentions.get(part)
    return task ? (
      <TaskLink key={index} task={task} />
    ) : (
      <Code key={index}>{part.slice(1, -1)}</Code>
    )
  })
}

export function Fact({ glyph, children }: { glyph: GlyphName; children: ReactNode }): ReactNode {
  return (
    <li className="flex gap-1.5">
      <Glyph name={glyph} className="mt-[3.5px]" />
      <span className="min-w-0 wrap-anywhere">{children}</span>
    </li>
  )
}
