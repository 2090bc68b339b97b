import { useEffect, useRef, type ComponentType, type ReactNode } from 'react'
import type { RunView } from '../../shared/views/run.ts'
import { useAction } from '../actions/use-action.ts'
import { selectTab, TABS, useConsole, type Tab } from '../state/store.ts'
import { deferred } from '../ui/deferred.tsx'
import { ErrorBoundary } from '../ui/error-boundary.tsx'
import { Tabs } from '../ui/tabs.tsx'

const ChangesTab = deferred(async () => (await import('../changes/changes-tab.tsx')).ChangesTab)

/** Each tab is fetched when it is first shown, so that none of them delays the start. */
const CONTENTS: Record<Tab, ComponentType<{ run: RunView }>> = {
  plan: deferred(async () => (await import('../plan/plan-tab.tsx')).PlanTab),
  waves: deferred(async () => (await import('../waves/waves-tab.tsx')).WavesTab),
  changes: ChangesTab,
  history: deferred(async () => (await import('../history/history-tab.tsx')).HistoryTab),
  spec: deferred(async () => (await import('../spec/spec-tab.tsx')).SpecTab),
}

const LABELS = TABS.map((id) => ({ id, label: id.charAt(0).toUpperCase() + id.slice(1) }))

/** The chosen tab. Someone who is on Plan or Waves is taken along when the run moves to the other. */
function useTab(run: RunView): Tab {
  const chosen = useConsole((state) => state.tab)
  const planning = run.status === 'planning' || run.status === 'review' || run.tasks.length === 0
  const stage = planning ? 'plan' : 'waves'
  const previous = useRef<Tab>(stage)
  useEffect(() => {
    if (previous.current !== stage && useConsole.getState().tab === previous.current)
      selectTab(stage)
    previous.current = stage
  }, [stage])
  return chosen ?? stage
}

export function RunTabs({ run }: { run: RunView }): ReactNode {
  const tab = useTab(run)
  useAction('tab.plan', () => selectTab('plan'))
  useAction('tab.waves', () => selectTab('waves'))
  useAction('tab.changes', () => selectTab('changes'))
  useAction('tab.history', () => selectTab('history'))
  useAction('tab.spec', () => selectTab('spec'))
  // The diff view is the largest part of the page, so it is fetched once there is a diff to show.
  const hasDiff = run.head !== run.base.commit
  useEffect(() => {
    if (!hasDiff) return
    const idle = requestIdleCallback(() => void ChangesTab.preload())
    return () => cancelIdleCallback(idle)
  }, [hasDiff])
  const Content = CONTENTS[tab]
  return (
    <Tabs label="Run" tabs={LABELS} value={tab} onChange={selectTab} listClassName="px-5">
      <ErrorBoundary>
        <Content run={run} />
      </ErrorBoundary>
    </Tabs>
  )
}
