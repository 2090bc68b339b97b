import { ArrowUp } from 'lucide-react'
import { type KeyboardEvent, type ReactNode, useRef } from 'react'
import type { RunView } from '../../shared/views/run.ts'
import type { TaskView } from '../../shared/views/task.ts'
import { visible } from '../../shared/visible.ts'
import { useAction } from '../actions/use-action.ts'
import { useCommand } from '../state/use-command.ts'
import { useDraft } from '../state/use-draft.ts'
import { Button } from '../ui/button.tsx'
import { Textarea } from '../ui/fields.tsx'
import { Glyph } from '../ui/status.tsx'

interface NoteBoxProps {
  run: RunView
  task: TaskView
  /** Notes that have not reached the agent yet. */
  pending: string[]
}

/** A note to the agent, or the answer to its question. Enter sends it. */
export function NoteBox({ run, task, pending }: NoteBoxProps): ReactNode {
  const [text, setText] = useDraft(run.id, `note.${task.id}`, '')
  const [note, sending] = useCommand('task.note')
  const field = useRef<HTMLTextAreaElement>(null)
  const offered = task.actions.includes('note')
  useAction('task.note', offered && (() => field.current?.focus()))
  if (!offered) return null

  async function send(): Promise<void> {
    if (sending || !text.trim()) return
    const reply = await note({ runId: run.id, taskId: task.id, text })
    if (reply.ok)
      setText((latest) => (latest.startsWith(text) ? latest.slice(text.length) : latest))
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (event.key !== 'Enter' || event.shiftKey || event.nativeEvent.isComposing) return
    event.preventDefault()
    void send()
  }

  const label =
    task.hold?.kind === 'question'
      ? 'Answer the question'
      : task.hold?.request
        ? 'Deny it with a note'
        : 'Send this agent a note'
  return (
    <>
      {pending.length > 0 && (
        <p
          className="flex items-center gap-1.5 text-sm text-dim"
          title={visible(pending.join('\n'))}
        >
          <Glyph name="limited" />
          <span className="truncate">Not delivered yet: {visible(pending.join(' · '))}</span>
        </p>
      )}
      <div className="relative">
        <Textarea
          ref={field}
          aria-label={label}
          placeholder={`${label}…`}
          className="field-sizing-content max-h-32 pr-9"
          value={text}
          onChange={(event) => setText(event.target.value)}
          onKeyDown={onKeyDown}
        />
        {text.trim() && (
          <Button
            variant="primary"
            size="icon-sm"
            aria-label="Send"
            className="absolute right-1.5 bottom-1.5"
            disabled={sending}
            onClick={() => void send()}
          >
            <ArrowUp />
          </Button>
        )}
      </div>
    </>
  )
}
