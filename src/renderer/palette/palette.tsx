import { Dialog } from '@base-ui/react/dialog'
import { Command } from 'cmdk'
import { useState, type ReactNode } from 'react'
import { ACTION_IDS, ACTIONS } from '../../shared/actions.ts'
import { searchFor } from '../../shared/search.ts'
import { visible } from '../../shared/visible.ts'
import { runAction, useOffers } from '../actions/use-action.ts'
import { formatShortcut } from '../format/shortcut.ts'
import { groupRuns } from '../sidebar/group-runs.ts'
import { openRun, openTask, useConsole } from '../state/store.ts'
import { StatusIcon } from '../ui/status.tsx'

const MOST_PLACES = 8

interface Entry {
  key: string
  label: string
  icon?: ReactNode
  aside?: string
  choose: () => void
}

function useEntries(search: string): [string, Entry[]][] {
  const offers = useOffers((state) => state.offers)
  const runs = useConsole((state) => state.runs)
  const tasks = useConsole((state) => state.run?.tasks) ?? []
  const { matches } = searchFor(search)

  const actions = ACTION_IDS.filter((id) => offers.some((offer) => offer.id === id))
    .filter((id) => id !== 'palette.open' && matches(ACTIONS[id].label))
    .map((id) => ({
      key: id,
      label: ACTIONS[id].label,
      aside: formatShortcut(ACTIONS[id].shortcut ?? ''),
      choose: () => runAction(id),
    }))
  const toTasks = tasks
    .filter((task) => search !== '' && matches(task.title, task.id))
    .slice(0, MOST_PLACES)
    .map(({ id, title, status, label }) => ({
      key: `task ${id}`,
      label: title,
      icon: <StatusIcon status={status} />,
      aside: label,
      choose: () => openTask(id),
    }))
  const toRuns = groupRuns(runs.filter((run) => matches(run.title, run.repoName)))
    .flatMap((group) => group.runs)
    .slice(0, MOST_PLACES)
    .map(({ id, title, status, repoName, attention }) => ({
      key: `run ${id}`,
      label: title,
      icon: <StatusIcon status={status} />,
      aside: repoName,
      choose: () => openRun(id, attention),
    }))
  return Object.entries({ Actions: actions, Tasks: toTasks, Runs: toRuns }).filter(
    ([, entries]) => entries.length > 0,
  )
}

export function Palette({ onClose }: { onClose: () => void }): ReactNode {
  const [search, setSearch] = useState('')
  const groups = useEntries(search.trim())
  const choose = (entry: Entry): void => {
    onClose()
    // Closing gives the focus back, which must not take it from whatever the entry opens.
    setTimeout(entry.choose)
  }
  return (
    <Dialog.Root open onOpenChange={onClose}>
      <Dialog.Portal>
        <Dialog.Backdrop className="fixed inset-0 bg-[#000]/45" />
        <Dialog.Popup
          aria-label="Command palette"
          className="fixed top-[14%] left-1/2 w-140 -translate-x-1/2 overflow-hidden rounded-xl border bg-card shadow-2xl outline-none"
        >
          <Command label="Action, run or task" shouldFilter={false} loop vimBindings={false}>
            <Command.Input
              autoFocus
              value={search}
              onValueChange={setSearch}
              placeholder="Type an action, a run or a task…"
              className="h-11 w-full border-b px-4 text-[14px] outline-none"
            />
            <Command.List className="max-h-[min(420px,60vh)] scroll-py-8 overflow-y-auto p-1.5">
              {groups.map(([heading, entries]) => (
                <Command.Group
                  key={heading}
                  heading={<p className="caption px-2.5 py-1.5">{heading}</p>}
                >
                  {entries.map((entry) => (
                    <Command.Item
                      key={entry.key}
                      value={entry.key}
                      onSelect={() => choose(entry)}
                      className="flex h-8 items-center gap-2 rounded-md px-2.5 select-none aria-selected:bg-line/60"
                    >
                      {entry.icon}
                      <span className="grow truncate">{visible(entry.label)}</span>
                      <span className="max-w-40 shrink-0 truncate text-xs text-dim">
                        {visible(entry.aside ?? '')}
                      </span>
                    </Command.Item>
                  ))}
                </Command.Group>
              ))}
            </Command.List>
            {groups.length === 0 && (
              <p className="pt-3 pb-6 text-center text-dim">Nothing matches.</p>
            )}
          </Command>
        </Dialog.Popup>
      </Dialog.Portal>
    </Dialog.Root>
  )
}
