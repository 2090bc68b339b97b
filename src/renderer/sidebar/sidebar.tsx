import { LayoutList, Plus, Search, Settings } from 'lucide-react'
import { useMemo, useRef, useState, type ReactNode } from 'react'
import { ACTIONS } from '../../shared/actions.ts'
import { searchFor } from '../../shared/search.ts'
import { useAction } from '../actions/use-action.ts'
import { formatShortcut } from '../format/shortcut.ts'
import { QuotaMeters } from '../providers/quota-meters.tsx'
import { showDialog, showOverview, useConsole } from '../state/store.ts'
import { useQuery } from '../state/use-query.ts'
import { Button } from '../ui/button.tsx'
import { Input } from '../ui/fields.tsx'
import { Problem } from '../ui/problem.tsx'
import { groupRuns } from './group-runs.ts'
import { moveAmongRuns, RunList } from './run-list.tsx'
import { useRunNavigation } from './use-run-navigation.ts'

export function Sidebar(): ReactNode {
  const runs = useConsole((state) => state.runs)
  const showsOverview = useConsole((state) => state.showsOverview)
  const [text, setText] = useState('')
  const searchField = useRef<HTMLInputElement>(null)
  const query = text.trim()
  const found = useQuery('run.search', query ? { query } : null, runs.length)

  const groups = useMemo(() => groupRuns(runs), [runs])
  const shown = useMemo(() => {
    if (!query) return groups
    const ids = new Set(found.data)
    // Titles are matched here too, so that the list does not empty while the answer is on its way.
    const { matches } = searchFor(query)
    return groupRuns(runs.filter(({ id, title }) => ids.has(id) || matches(title)))
  }, [groups, runs, query, found.data])

  useRunNavigation(groups)
  useAction('runs.search', runs.length > 0 && (() => searchField.current?.focus()))

  return (
    <nav aria-label="Runs" className="flex h-full flex-col" onKeyDown={moveAmongRuns}>
      <div className="flex flex-col gap-2 p-2.5 pt-3">
        <div className="flex items-center">
          <span className="grow pl-2 text-[14px] font-semibold">Downbeat</span>
          <Button
            variant="quiet"
            size="sm"
            title="Command palette"
            onClick={() => showDialog('palette')}
          >
            <span className="sr-only">Command palette</span>
            <span className="text-xs">
              {formatShortcut(ACTIONS['palette.open'].shortcut ?? '')}
            </span>
          </Button>
          <Button
            variant="quiet"
            size="icon-sm"
            aria-label="Settings"
            title="Settings"
            onClick={() => showDialog('settings')}
          >
            <Settings />
          </Button>
        </div>
        <Button onClick={() => showDialog('new-run')}>
          <Plus />
          New run
        </Button>
        {(runs.length > 0 || text) && (
          <div className="relative flex items-center">
            <Search className="pointer-events-none absolute left-2 size-3.5 text-dim" />
            <Input
              ref={searchField}
              type="search"
              aria-label="Search runs"
              placeholder="Search"
              className="w-full pl-7 placeholder-shown:not-focus:border-transparent placeholder-shown:not-focus:bg-transparent"
              value={text}
              onChange={(event) => setText(event.target.value)}
            />
          </div>
        )}
      </div>
      <div className="flex min-h-0 flex-1 flex-col gap-5 overflow-y-auto px-2.5 py-1">
        {!query && groups.some(({ name }) => name !== 'Archived') && (
          <button
            type="button"
            aria-current={showsOverview && 'page'}
            className="-mb-2 flex shrink-0 items-center gap-1.5 rounded-lg border border-transparent px-2 py-1.5 -outline-offset-1 select-none hover:bg-card/60 aria-[current=page]:border-line aria-[current=page]:bg-card"
            onClick={showOverview}
          >
            <LayoutList className="size-3 text-dim" />
            Overview
          </button>
        )}
        {shown.map((group) => (
          <RunList key={group.name} group={group} searching={query !== ''} />
        ))}
        {found.error && <Problem message={found.error} />}
        {shown.length === 0 && !found.loading && (
          <p className="px-2 py-1 text-sm text-dim">
            {query ? 'No title, spec, branch or repository holds these words.' : 'No runs yet.'}
          </p>
        )}
      </div>
      <QuotaMeters />
    </nav>
  )
}
