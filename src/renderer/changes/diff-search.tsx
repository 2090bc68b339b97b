import { ChevronDown, ChevronUp } from 'lucide-react'
import {
  useEffect,
  useEffectEvent,
  useMemo,
  useRef,
  useState,
  type KeyboardEvent,
  type ReactNode,
} from 'react'
import type { ChangedFile, DiffScope } from '../../shared/views/changes.ts'
import { useAction } from '../actions/use-action.ts'
import { useQuery } from '../state/use-query.ts'
import { Button } from '../ui/button.tsx'
import { Input } from '../ui/fields.tsx'
import { versionOf } from './use-files.ts'
import type { Target } from './use-navigation.ts'

interface DiffSearchProps {
  runId: string
  scope: DiffScope
  files: ChangedFile[]
  onMatch: (target: Target) => void
  /** Escape gives the keyboard back. */
  onLeave: () => void
}

/** Searches git's whole diff, and not only the patches that the window has read. */
export function DiffSearch({ runId, scope, files, onMatch, onLeave }: DiffSearchProps): ReactNode {
  const field = useRef<HTMLInputElement>(null)
  const [text, setText] = useState('')
  const [asked, setAsked] = useState<{ text: string; steps: number } | null>(null)
  useAction('view.find', () => field.current?.select())
  useAction('changes.search', () => field.current?.select())

  const input = asked && { runId, scope, text: asked.text }
  const { data: found, error } = useQuery('diff.search', input, versionOf(files))
  const matches = useMemo(() => {
    const byPath = Map.groupBy(found?.matches ?? [], ({ path }) => path)
    return files.flatMap(({ path }) => byPath.get(path) ?? [])
  }, [files, found])
  const total = matches.length
  const index = (((asked?.steps ?? 0) % total) + total) % total

  // Each step is shown once: an answer that is only renewed must not move the reader.
  const show = useEffectEvent(() => matches[index] && onMatch({ ...matches[index] }))
  const isAnswered = found !== undefined
  useEffect(() => {
    if (asked && isAnswered) show()
  }, [asked, isAnswered])

  function step(by: 1 | -1): void {
    setAsked({ text, steps: asked ? asked.steps + by : Math.min(by, 0) })
  }

  function onKeyDown({ key, shiftKey, nativeEvent }: KeyboardEvent): void {
    if (nativeEvent.isComposing) return
    if (key === 'Enter' && text.trim()) step(shiftKey ? -1 : 1)
    if (key === 'Escape') onLeave()
  }

  const position = total > 0 ? `${index + 1} of ${total}${found?.more ? '+' : ''}` : 'No match'
  return (
    <div role="search" className="flex shrink-0 items-center gap-0.5">
      <Input
        ref={field}
        aria-label="Search the diff"
        placeholder="Search the diff"
        className="w-36"
        value={text}
        onChange={(event) => {
          setText(event.target.value)
          setAsked(null)
        }}
        onKeyDown={onKeyDown}
      />
      <span
        role="status"
        title={error ?? undefined}
        className="text-xs whitespace-nowrap text-dim tabular-nums not-empty:pl-1.5"
      >
        {asked && (error ? 'The search failed' : found ? position : 'Searching…')}
      </span>
      {total > 1 && (
        <>
          <Button
            variant="quiet"
            size="icon-sm"
            aria-label="Previous match"
            onClick={() => step(-1)}
          >
            <ChevronUp />
          </Button>
          <Button variant="quiet" size="icon-sm" aria-label="Next match" onClick={() => step(1)}>
            <ChevronDown />
          </Button>
        </>
      )}
    </div>
  )
}
