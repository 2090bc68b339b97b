import { Suspense, type ComponentType, type ReactNode } from 'react'
import type { RunView } from '../../shared/views/run.ts'
import { useAction } from '../actions/use-action.ts'
import { selectTab, TABS, useConsole, type Tab } from '../state/store.ts'
import { ErrorBoundary } from '../ui/error-boundary.tsx'
import { Loading } from '../ui/states.tsx'
import { Tabs } from '../ui/tabs.tsx'

/** Each tab is fetched when it is first shown, so that none of them delays the start. */
const CONTENTS: Partial<Record<Tab, ComponentType<{ run: RunView }>>> = {
  // plan: lazy(async () => ({ default: (await import('../plan/plan-tab.tsx')).PlanTab })),

  // waves: lazy(async () => ({ default: (await import('../waves/waves-tab.tsx')).WavesTab })),

  // changes: lazy(async () => ({ default: (await import('../changes/changes-tab.tsx')).ChangesTab })),
}

const LABELS = TABS.map((id) => ({ id, label: id.charAt(0).toUpperCase() + id.slice(1) }))

function tabFor(run: RunView): Tab {
  const planning = run.status === 'planning' || run.status === 'review'
  return planning || run.tasks.length === 0 ? 'plan' : 'waves'
}

export function RunTabs({ run }: { run: RunView }): ReactNode {
  const tab = useConsole((state) => state.tab) ?? tabFor(run)
  useAction('tab.plan', () => selectTab('plan'))
  useAction('tab.waves', () => selectTab('waves'))
  useAction('tab.changes', () => selectTab('changes'))
  useAction('tab.history', () => selectTab('history'))
  useAction('tab.spec', () => selectTab('spec'))
  const Content = CONTENTS[tab]
  return (
    <Tabs label="Run" tabs={LABELS} value={tab} onChange={selectTab} listClassName="px-5">
      <ErrorBoundary>
        <Suspense fallback={<Loading />}>{Content && <Content run={run} />}</Suspense>
      </ErrorBoundary>
    </Tabs>
  )
}
