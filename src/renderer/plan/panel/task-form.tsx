import { useId, type ReactNode } from 'react'
import type { TaskNode } from '../../../shared/plan/graph.ts'
import { sizeSchema, type PlanTask } from '../../../shared/plan/schema.ts'
import { providerSchema } from '../../../shared/settings.ts'
import { Button } from '../../ui/button.tsx'
import { Field, Input, Textarea } from '../../ui/fields.tsx'
import { Segmented } from '../../ui/segmented.tsx'
import { editorOf } from '../editor.ts'
import { changeTask } from '../edits.ts'
import type { Review } from '../use-review.ts'
import { useSteady } from '../use-steady.ts'
import { Problems } from './findings.tsx'
import { TaskCovers } from './task-covers.tsx'
import { TaskRelations } from './task-relations.tsx'

const SIZES = sizeSchema.options.map((size) => ({ value: size, label: size }))

export function TaskForm({ review, node }: { review: Review; node: TaskNode }): ReactNode {
  const { run, edits, errors } = review
  const agents = useId()
  // The draft, not the normalised task, or a space could never be typed at the end of a word.
  const task = edits.draft.tasks[node.index] ?? node.task
  const set = (fields: Partial<PlanTask>): void =>
    edits.apply(changeTask(edits.draft, task.id, fields))
  const type = (fields: Partial<PlanTask>): void =>
    edits.apply(
      changeTask(edits.draft, task.id, fields),
      `${task.id} ${Object.keys(fields).join()}`,
    )
  const cover = useSteady((covers: string[]) => set({ covers }))
  const lines = (
    field: 'writes' | 'reads' | 'acceptance',
    label: string,
    placeholder: string,
  ): ReactNode => (
    <Field label={label}>
      <Textarea
        className={`field-sizing-content py-1.5! ${field === 'acceptance' ? '' : 'font-mono text-sm'}`}
        placeholder={placeholder}
        value={task[field].join('\n')}
        onChange={({ target }) =>
          type({ [field]: target.value === '' ? [] : target.value.split('\n') })
        }
      />
    </Field>
  )

  return (
    <>
      <Field label="Title">
        <Input
          autoFocus={task.title === ''}
          value={task.title}
          onChange={({ target }) => type({ title: target.value })}
        />
      </Field>
      <div className="flex gap-3">
        <div className="flex flex-col gap-1.5">
          <span className="caption">Size</span>
          <Segmented
            label="Size"
            options={SIZES}
            value={task.size}
            onChange={(size) => set({ size })}
          />
        </div>
        <Field label="Agent" className="flex-1">
          <Input
            list={agents}
            placeholder={run.settings.agent}
            value={task.agent ?? ''}
            onChange={({ target }) => type({ agent: target.value || null })}
          />
        </Field>
        <datalist id={agents}>
          {providerSchema.options.map((provider) => (
            <option key={provider} value={provider} />
          ))}
        </datalist>
      </div>
      <Problems
        review={review}
        errors={errors.filter(({ taskIds }) => taskIds.includes(task.id))}
      />
      {lines('writes', 'Writes', 'One path or glob to a line')}
      {lines('reads', 'Reads', 'What it needs from other tasks')}
      <TaskRelations review={review} node={node} />
      <Field label="Description">
        <Textarea
          className="field-sizing-content min-h-16"
          value={task.description}
          onChange={({ target }) => type({ description: target.value })}
        />
      </Field>
      {lines('acceptance', 'Acceptance', 'One statement to a line')}
      <TaskCovers requirements={edits.draft.requirements} covers={task.covers} onChange={cover} />
      <Button
        variant="danger"
        className="self-start"
        onClick={() => editorOf(review).remove(task.id)}
      >
        Remove task
      </Button>
    </>
  )
}
