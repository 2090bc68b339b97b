import { useEffect, type ComponentType, type ReactNode } from 'react'
import type { RunView } from '../../shared/views/run.ts'
import { useAction } from '../actions/use-action.ts'
import { selectTab, TABS, type Tab } from '../state/store.ts'
import { deferred } from '../ui/deferred.tsx'
import { ErrorBoundary } from '../ui/error-boundary.tsx'
import { Tabs } from '../ui/tabs.tsx'

const ChangesTab = deferred(async () => (await import('../changes/changes-tab.tsx')).ChangesTab)

/** Each tab is fetched when it is first shown, so that none of them delays the start. */
const CONTENTS: Record<Tab, ComponentType<{ run: RunView }>> = {
  plan: deferred(async () => (await import('../plan/plan-tab.tsx')).PlanTab),
  waves: deferred(async () => (await import('../waves/waves-tab.tsx')).WavesTab),
  changes: ChangesTab,
  report: deferred(async () => (await import('../report/report-tab.tsx')).ReportTab),
  history: deferred(async () => (await import('../history/history-tab.tsx')).HistoryTab),
  spec: deferred(async () => (await import('../spec/spec-tab.tsx')).SpecTab),
}

const LABELS = TABS.map((id) => ({ id, label: id.charAt(0).toUpperCase() + id.slice(1) }))

export function RunTabs({ run, tab }: { run: RunView; tab: Tab }): ReactNode {
  useAction('tab.plan', () => selectTab('plan'))
  useAction('tab.waves', () => selectTab('waves'))
  useAction('tab.changes', () => selectTab('changes'))
  useAction('tab.report', () => selectTab('report'))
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
