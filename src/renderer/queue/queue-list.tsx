import { ArrowDown, ArrowUp } from 'lucide-react'
import { useState, type KeyboardEvent, type ReactNode } from 'react'
import { startInWords } from '../../shared/views/queue.ts'
import type { RunSummary } from '../../shared/views/run.ts'
import { visible } from '../../shared/visible.ts'
import { formatShortcut } from '../format/shortcut.ts'
import { ROWS, RunLine } from '../overview/run-line.tsx'
import { command } from '../state/use-command.ts'
import { useNow } from '../state/use-now.ts'
import { Button } from '../ui/button.tsx'
import { StartDialog } from './start-dialog.tsx'

const MOVES = [
  { by: -1, word: 'Up', Icon: ArrowUp },
  { by: 1, word: 'Down', Icon: ArrowDown },
] as const

/** One repository's queue. A run that is moved changes places with its neighbour. */
export function QueueList({ queue }: { queue: RunSummary[] }): ReactNode {
  const now = useNow(null)
  const [changing, setChanging] = useState<string | null>(null)
  const [said, setSaid] = useState('')
  const chosen = queue.find(({ id }) => id === changing)

  async function move(index: number, by: -1 | 1): Promise<void> {
    const run = queue[index]
    if (!run || !queue[index + by]) return
    if ((await command('queue.move', { runId: run.id, by })).ok)
      setSaid(`${run.title} is now number ${index + by + 1} of ${queue.length}.`)
  }
  const onKeyDown = (index: number) => (event: KeyboardEvent) => {
    const by = event.altKey && MOVES.find(({ word }) => event.key === `Arrow${word}`)?.by
    if (!by) return
    event.preventDefault()
    void move(index, by)
  }

  return (
    <>
      <ol className={ROWS}>
        {queue.map((run, index) => (
          <RunLine
            key={run.id}
            run={run}
            text={startInWords(run, now)}
            onKeyDown={onKeyDown(index)}
          >
            {run.status === 'paused' && (
              <Button onClick={() => void command('run.startNow', { runId: run.id })}>
                Start now
              </Button>
            )}
            <Button onClick={() => setChanging(run.id)}>Change…</Button>
            {MOVES.map(({ by, word, Icon }) => (
              // Not `disabled`, which would drop the focus when a run reaches an end.
              <Button
                key={by}
                size="icon"
                aria-label={`Move ${visible(run.title)} ${word.toLowerCase()}`}
                aria-keyshortcuts={`Alt+Arrow${word}`}
                aria-disabled={!queue[index + by]}
                title={`Move ${word.toLowerCase()} (${formatShortcut(`Alt+${word}`)})`}
                className="aria-disabled:opacity-40"
                onClick={() => void move(index, by)}
              >
                <Icon />
              </Button>
            ))}
          </RunLine>
        ))}
      </ol>
      <p aria-live="polite" className="sr-only">
        {visible(said)}
      </p>
      {chosen && <StartDialog run={chosen} onClose={() => setChanging(null)} />}
    </>
  )
}
