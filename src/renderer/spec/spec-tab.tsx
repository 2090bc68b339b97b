import { useState, type ReactNode } from 'react'
import type { RunView } from '../../shared/views/run.ts'
import { visible } from '../../shared/visible.ts'
import { toast } from '../state/toasts.ts'
import { command } from '../state/use-command.ts'
import { useQuery } from '../state/use-query.ts'
import { Button } from '../ui/button.tsx'
import { Markdown } from '../ui/markdown.tsx'
import { Segmented } from '../ui/segmented.tsx'
import { Split } from '../ui/split.tsx'
import { ErrorState, Loading } from '../ui/states.tsx'
import { Preflight } from './preflight.tsx'

const VIEWS = [
  { value: 'rendered', label: 'Rendered' },
  { value: 'source', label: 'Source' },
] as const

export function SpecTab({ run }: { run: RunView }): ReactNode {
  return (
    <Split id="spec" label="preflight" side="right" width={344} pane={<Preflight run={run} />}>
      <Spec runId={run.id} />
    </Split>
  )
}

function Spec({ runId }: { runId: string }): ReactNode {
  const { data: text, error, refetch } = useQuery('run.spec', { runId })
  const [view, setView] = useState<(typeof VIEWS)[number]['value']>('rendered')
  if (error) return <ErrorState message={error} onRetry={refetch} />
  if (text === undefined) return <Loading />
  const copy = async (): Promise<void> => {
    if ((await command('desktop.copy', { text })).ok) toast('Copied the spec.')
  }
  return (
    <>
      <div className="flex justify-between px-5 py-3">
        <Segmented label="View" options={VIEWS} value={view} onChange={setView} />
        <Button onClick={() => void copy()}>Copy</Button>
      </div>
      <article
        aria-label="Spec"
        tabIndex={0}
        className="min-h-0 flex-1 overflow-y-auto px-5 pt-1 pb-8 -outline-offset-2"
      >
        {view === 'rendered' ? (
          <Markdown text={text} className="max-w-180" />
        ) : (
          <pre className="text-sm whitespace-pre-wrap wrap-anywhere">{visible(text)}</pre>
        )}
      </article>
    </>
  )
}
