import { Plus, X } from 'lucide-react'
import { memo, useState, type ReactNode } from 'react'
import type { TaskNode } from '../../../shared/plan/graph.ts'
import { sharedEntry } from '../../../shared/plan/shared-files.ts'
import { toClaim } from '../../../shared/plan/claims.ts'
import { visible } from '../../../shared/visible.ts'
import { Button } from '../../ui/button.tsx'
import { Section } from '../../ui/section.tsx'
import { Select } from '../../ui/select.tsx'
import { editorOf } from '../editor.ts'
import { Code, TaskLink } from '../prose.tsx'
import type { Review } from '../use-review.ts'
import { useSteady } from '../use-steady.ts'

const MOST_LISTED = 60

interface Relation {
  other: TaskNode
  why?: ReactNode
  onCut?: () => void
}

function Relations({
  title,
  relations,
  children,
}: {
  title: string
  relations: Relation[]
  children?: ReactNode
}): ReactNode {
  if (relations.length === 0 && !children) return null
  return (
    <Section title={title}>
      <ul className="flex flex-col gap-1 empty:hidden">
        {relations.slice(0, MOST_LISTED).map(({ other, why, onCut }) => (
          <li key={other.id} className="flex items-start justify-between gap-2">
            <span className="min-w-0 py-0.5 wrap-anywhere">
              <TaskLink task={other.task} />
              {why && <span className="block text-sm text-dim">{why}</span>}
            </span>
            {onCut && (
              <Button
                variant="quiet"
                size="icon-sm"
                aria-label={`Cut the dependency on ${other.task.title}`}
                onClick={onCut}
              >
                <X />
              </Button>
            )}
          </li>
        ))}
        {relations.length > MOST_LISTED && (
          <li className="text-dim">and {relations.length - MOST_LISTED} more</li>
        )}
      </ul>
      {children}
    </Section>
  )
}

/** The task's lines of the graph, in words. While editing, this is how a keyboard draws and cuts them. */
export function TaskRelations({ review, node }: { review: Review; node: TaskNode }): ReactNode {
  const editor = review.editing ? editorOf(review) : undefined
  const reads = node.task.reads.map(toClaim)
  const others = [...review.graph.nodes.values()].filter((other) => other !== node)
  const dependencies = node.dependencies.map((other): Relation => {
    const read = node.task.dependsOn.includes(other.id)
      ? undefined
      : sharedEntry(reads, other.claims)
    return {
      other,
      why: read && (
        <>
          implied by reading <Code>{read}</Code>
        </>
      ),
      onCut: editor && (() => editor.cut(other.id, node.id)),
    }
  })
  const sharers = others.flatMap((other): Relation[] => {
    const entry = sharedEntry(node.claims, other.claims)
    return entry === undefined
      ? []
      : [
          {
            other,
            why: (
              <>
                both write <Code>{entry}</Code>
              </>
            ),
          },
        ]
  })
  const linked = new Set(node.dependencies)
  const candidates = others
    .filter((other) => !linked.has(other))
    .map(({ id, task }) => ({ id, title: task.title }))
  const add = useSteady((id: string) => editor?.connect(id, node.id))
  return (
    <>
      <Relations title="Waits for" relations={dependencies}>
        {editor && candidates.length > 0 && <AddDependency candidates={candidates} onAdd={add} />}
      </Relations>
      <Relations title="Needed by" relations={node.dependents.map((other) => ({ other }))} />
      <Relations title="Takes turns with" relations={sharers} />
    </>
  )
}

interface AddDependencyProps {
  candidates: { id: string; title: string }[]
  onAdd: (id: string) => void
}

/** Typing in a task changes none of the others, of which there may be hundreds. */
const sameChoice = (a: AddDependencyProps, b: AddDependencyProps): boolean =>
  a.onAdd === b.onAdd &&
  a.candidates.length === b.candidates.length &&
  a.candidates.every(
    ({ id, title }, at) => id === b.candidates[at]?.id && title === b.candidates[at].title,
  )

/** Choosing and adding are two steps, because arrow keys on a closed list choose at every press. */
const AddDependency = memo(function AddDependency({
  candidates,
  onAdd,
}: AddDependencyProps): ReactNode {
  const [picked, setPicked] = useState('')
  const chosen = candidates.find(({ id }) => id === picked)?.id ?? ''
  const options = candidates.map(({ id, title }) => ({ value: id, label: visible(title) || id }))
  return (
    <div className="flex gap-1.5">
      <Select
        aria-label="Task to wait for"
        className="flex-1"
        value={chosen}
        options={[{ value: '', label: 'Choose a task…' }, ...options]}
        onChange={setPicked}
      />
      <Button
        aria-label="Add dependency"
        aria-disabled={chosen === ''}
        className="aria-disabled:opacity-50"
        onClick={() => chosen !== '' && onAdd(chosen)}
      >
        <Plus />
        Add
      </Button>
    </div>
  )
}, sameChoice)
