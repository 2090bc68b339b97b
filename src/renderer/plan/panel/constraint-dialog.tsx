import { useState, type ReactNode } from 'react'
import {
  describeProtection,
  parseConstraint,
  type Constraint,
} from '../../../shared/plan/constraints.ts'
import type { KnownPaths } from '../../../shared/plan/known-paths.ts'
import { isOutsideRepository, normalizePath } from '../../../shared/plan/paths.ts'
import { Button } from '../../ui/button.tsx'
import { Dialog } from '../../ui/dialog.tsx'
import { Field, Textarea } from '../../ui/fields.tsx'
import { Prose } from '../prose.tsx'

interface ConstraintDialogProps {
  constraint: Constraint
  known: KnownPaths
  onSave: (constraint: Constraint) => void
  onClose: () => void
}

export function ConstraintDialog({
  constraint,
  known,
  onSave,
  onClose,
}: ConstraintDialogProps): ReactNode {
  const [text, setText] = useState(constraint.text)
  const parsed = (words: string): string => parseConstraint(words, known).protect.join('\n')
  // The globs follow the text until they are set by hand.
  const given = constraint.protect.join('\n')
  const [byHand, setByHand] = useState(given === parsed(constraint.text) ? null : given)
  const globs = byHand ?? parsed(text)
  const protect = globs
    .split('\n')
    .filter((line) => line.trim())
    .map(normalizePath)
  const outside = protect.find(isOutsideRepository)
  const valid = text.trim() !== '' && outside === undefined

  function save(): void {
    if (!valid) return
    onSave({ text: text.trim(), protect, taskId: constraint.taskId })
    onClose()
  }

  const footer = (
    <>
      <Button onClick={onClose}>Back</Button>
      <Button variant="primary" disabled={!valid} onClick={save}>
        Save
      </Button>
    </>
  )
  return (
    <Dialog title="Constraint" onClose={onClose} onSubmit={save} footer={footer}>
      <Field label="What the planner and the agents are told">
        <Textarea
          data-autofocus
          rows={3}
          value={text}
          onChange={({ target }) => setText(target.value)}
        />
      </Field>
      <Field
        label="Protected paths"
        hint={
          outside === undefined
            ? 'One path or glob to a line, checked on the plan and on every real diff. With none, the constraint is advice.'
            : `${outside} is outside the repository. Use a path relative to its root.`
        }
      >
        <Textarea
          rows={3}
          className="font-mono text-sm"
          aria-invalid={outside !== undefined}
          value={globs}
          onChange={({ target }) => setByHand(target.value)}
        />
      </Field>
      {valid && (
        <p role="status" className="text-sm text-dim">
          <Prose text={describeProtection({ ...constraint, text, protect }, known)} />
        </p>
      )}
    </Dialog>
  )
}
