import { ChevronDown, ChevronUp } from 'lucide-react'
import { useRef, useState, type KeyboardEvent, type ReactNode } from 'react'
import type { TranscriptSearch } from '../../shared/transcript.ts'
import { useAction } from '../actions/use-action.ts'
import { command } from '../state/use-command.ts'
import { Button } from '../ui/button.tsx'
import { Input } from '../ui/fields.tsx'

type Match = TranscriptSearch['matches'][number]

interface SearchProps {
  callId: string
  /** Null when the search is changed or cleared. */
  onMatch: (match: Match | null) => void
}

/** Searches the whole transcript on disk, not only the part that the window holds. */
export function Search({ callId, onMatch }: SearchProps): ReactNode {
  const field = useRef<HTMLInputElement>(null)
  const [text, setText] = useState('')
  const [found, setFound] = useState<(TranscriptSearch & { index: number }) | null>(null)
  useAction('view.find', () => field.current?.select())

  function change(next: string): void {
    setText(next)
    setFound(null)
    onMatch(null)
  }

  async function step(by: 1 | -1): Promise<void> {
    const next = (found?.index ?? -1) + by
    if (found?.matches[next]) return show(found, next)
    // Past either end the search is made again, since a live transcript may have grown.
    const reply = await command('call.search', { callId, text })
    if (!reply.ok || field.current?.value !== text) return
    const { length } = reply.value.matches
    show(reply.value, by < 0 ? length - 1 : next < length ? next : 0)
  }

  function show(search: TranscriptSearch, index: number): void {
    setFound({ ...search, index })
    onMatch(search.matches[index] ?? null)
  }

  function onKeyDown({ key, shiftKey, nativeEvent }: KeyboardEvent): void {
    if (nativeEvent.isComposing) return
    if (key === 'Enter' && text) void step(shiftKey ? -1 : 1)
    if (key === 'Escape') change('')
  }

  const total = found?.matches.length ?? 0
  return (
    <div className="flex min-w-0 flex-1 items-center gap-0.5">
      <Input
        ref={field}
        aria-label="Search the transcript"
        placeholder="Search"
        className="w-0 flex-1"
        value={text}
        onChange={(event) => change(event.target.value)}
        onKeyDown={onKeyDown}
      />
      <span role="status" className="text-xs whitespace-nowrap text-dim not-empty:pl-1.5">
        {found && (total ? `${found.index + 1} of ${total}${found.more ? '+' : ''}` : 'No match')}
      </span>
      {total > 1 && (
        <>
          <Button
            variant="quiet"
            size="icon-sm"
            aria-label="Previous match"
            onClick={() => void step(-1)}
          >
            <ChevronUp />
          </Button>
          <Button
            variant="quiet"
            size="icon-sm"
            aria-label="Next match"
            onClick={() => void step(1)}
          >
            <ChevronDown />
          </Button>
        </>
      )}
    </div>
  )
}
