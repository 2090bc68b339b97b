import { useRef, useState, type KeyboardEvent, type ReactNode } from 'react'
import type { RunView } from '../../shared/views/run.ts'
import { visible } from '../../shared/visible.ts'
import { useDraft } from '../state/use-draft.ts'
import { Button } from '../ui/button.tsx'
import { Textarea } from '../ui/fields.tsx'
import { CommentCard } from './comment-card.tsx'
import { useRequestedFocus } from './composer-focus.ts'
import type { Place, Thread } from './items.ts'
import { addComment } from './use-comments.ts'

interface CommentThreadProps {
  run: RunView
  thread: Thread
  onClose: () => void
  onMore: (path: string) => void
}

export function CommentThread({ run, thread, onClose, onMore }: CommentThreadProps): ReactNode {
  const { comments, composing, astray, cut } = thread
  const key = composing && `comment.${composing.side}.${composing.line}.${composing.path}`
  return (
    <div className="flex max-w-160 flex-col gap-1.5 p-2 font-sans text-base whitespace-normal text-text">
      {comments.map((comment) => (
        <CommentCard key={comment.id} run={run} comment={comment}>
          {astray && (
            <p className="truncate text-sm text-dim">
              {comment.gone ? 'Its line is gone: ' : 'On a line that is not shown: '}
              <code className="font-mono">{visible(comment.quote.trim())}</code>
            </p>
          )}
        </CommentCard>
      ))}
      {composing && key && (
        <Composer key={key} runId={run.id} draftKey={key} place={composing} onClose={onClose} />
      )}
      {cut !== null && (
        <Button size="sm" className="self-start" onClick={() => onMore(cut)}>
          Load more of this file
        </Button>
      )}
    </div>
  )
}

interface ComposerProps {
  runId: string
  draftKey: string
  place: Place
  onClose: () => void
}

function Composer({ runId, draftKey, place, onClose }: ComposerProps): ReactNode {
  const [text, setText] = useDraft(runId, draftKey, '')
  const [busy, setBusy] = useState(false)
  const field = useRef<HTMLTextAreaElement>(null)
  useRequestedFocus(field)

  async function submit(): Promise<void> {
    if (busy || !text.trim()) return
    setBusy(true)
    if (await addComment(runId, place, text)) discard()
    else setBusy(false)
  }

  function discard(): void {
    onClose()
    setText(undefined)
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (event.nativeEvent.isComposing) return
    // Escape keeps the text, for the next time that this line is chosen.
    if (event.key === 'Escape') onClose()
    if (event.key !== 'Enter' || !(event.ctrlKey || event.metaKey)) return
    event.preventDefault()
    void submit()
  }

  return (
    <div className="flex flex-col gap-1.5" onKeyDown={onKeyDown}>
      <Textarea
        ref={field}
        aria-label={`Comment on line ${place.line}`}
        placeholder="What should change here?"
        className="field-sizing-content max-h-60 min-h-14"
        value={text}
        onChange={(event) => setText(event.target.value)}
      />
      <div className="flex flex-wrap justify-end gap-1.5">
        <Button size="sm" onClick={discard}>
          Discard
        </Button>
        <Button
          size="sm"
          variant="primary"
          shortcut="CmdOrCtrl+Enter"
          disabled={busy || !text.trim()}
          onClick={() => void submit()}
        >
          Add comment
        </Button>
      </div>
    </div>
  )
}
