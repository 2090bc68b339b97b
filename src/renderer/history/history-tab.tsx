import { useState, type ReactNode } from 'react'
import { searchFor } from '../../shared/search.ts'
import type { HistoryEntry, RunView } from '../../shared/views/run.ts'
import { count } from '../../shared/wording.ts'
import { useQuery } from '../state/use-query.ts'
import { Input } from '../ui/fields.tsx'
import { Segmented } from '../ui/segmented.tsx'
import { Split } from '../ui/split.tsx'
import { Empty, ErrorState, Loading } from '../ui/states.tsx'
import { Entries } from './entries.tsx'
import { Versions } from './versions.tsx'

const SCOPES = [
  { value: 'all', label: 'Everything', keeps: () => true },
  { value: 'run', label: 'The run', keeps: (entry: HistoryEntry) => entry.taskId === null },
  {
    value: 'decisions',
    label: 'Decisions',
    keeps: (entry: HistoryEntry) => entry.kind === 'decision',
  },
]

export function HistoryTab({ run }: { run: RunView }): ReactNode {
  return (
    <Split
      id="history"
      label="list of versions"
      side="right"
      width={344}
      pane={<Versions run={run} />}
    >
      <Trail run={run} />
    </Split>
  )
}

function Trail({ run }: { run: RunView }): ReactNode {
  const { data, error, refetch } = useQuery('run.history', { runId: run.id }, run.revision)
  const [scope, setScope] = useState('all')
  const [filter, setFilter] = useState('')
  if (error) return <ErrorState message={error} onRetry={refetch} />
  if (!data) return <Loading />

  const titles = new Map(run.tasks.map(({ id, title }) => [id, title]))
  const { matches } = searchFor(filter)
  const inScope = SCOPES.find(({ value }) => value === scope)?.keeps
  const entries = data
    .filter((entry) => inScope?.(entry))
    .filter(({ text, actor, taskId, changed }) =>
      matches(text, actor, titles.get(taskId ?? ''), ...changed),
    )
    .toReversed()

  return (
    <>
      <div className="@container flex items-center justify-between gap-3 border-b px-5 py-3">
        <Segmented label="Show" options={SCOPES} value={scope} onChange={setScope} />
        <span className="grow truncate text-sm text-dim @max-xl:hidden">
          {count(entries.length, 'entry', 'entries')}, latest first
        </span>
        <Input
          type="search"
          aria-label="Filter the history"
          placeholder="Filter"
          className="w-44"
          value={filter}
          onChange={(event) => setFilter(event.target.value)}
        />
      </div>
      {entries.length > 0 ? (
        <Entries entries={entries} titles={titles} />
      ) : (
        <Empty title={data.length > 0 ? 'No entry matches' : 'Nothing has happened yet'}>
          Every transition and decision is recorded here, with who caused it and what it changed.
        </Empty>
      )}
    </>
  )
}
