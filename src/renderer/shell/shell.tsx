import { useEffect, useLayoutEffect, type ReactNode } from 'react'
import { createPortal } from 'react-dom'
import { Sidebar } from '../sidebar/sidebar.tsx'
import { compareRuns } from '../state/connect.ts'
import { showDialog, useConsole } from '../state/store.ts'
import { command } from '../state/use-command.ts'
import { deferred } from '../ui/deferred.tsx'
import { ErrorBoundary } from '../ui/error-boundary.tsx'
import { Split } from '../ui/split.tsx'
import { useAppActions } from './use-app-actions.ts'
import { useFileDrop } from './use-file-drop.ts'
import { Welcome } from './welcome.tsx'

const RunPage = deferred(async () => (await import('../run/run-page.tsx')).RunPage)
const Overview = deferred(async () => (await import('../overview/overview-page.tsx')).OverviewPage)
const NewRun = deferred(async () => (await import('../new-run/new-run-dialog.tsx')).NewRunDialog)
const Settings = deferred(
  async () => (await import('../settings/settings-dialog.tsx')).SettingsDialog,
)
const Palette = deferred(async () => (await import('../palette/palette.tsx')).Palette)

const close = (): void => showDialog(null)

function afterStart(): void {
  // People type straight after its shortcut, and those keys must find it ready.
  void Palette.preload()
  void RunPage.preload()
  // A CLI may have been installed, signed out or used elsewhere since the last start.
  void command('providers.check', {})
  compareRuns()
}

export function Shell(): ReactNode {
  const runId = useConsole((state) => state.runId)
  const hasRuns = useConsole((state) => state.runs.some(({ archived }) => !archived))
  const showsOverview = useConsole((state) => state.showsOverview)
  const theme = useConsole((state) => state.settings.theme)
  const dialog = useConsole((state) => state.dialog)
  const dropping = useFileDrop()
  useAppActions()

  useLayoutEffect(() => {
    document.documentElement.style.colorScheme = theme === 'system' ? '' : theme
  }, [theme])
  useEffect(() => {
    const idle = requestIdleCallback(afterStart, { timeout: 1000 })
    return () => cancelIdleCallback(idle)
  }, [])

  return (
    <div className="flex h-full flex-col">
      <Split
        id="sidebar"
        label="list of runs"
        side="left"
        width={232}
        min={190}
        max={400}
        pane={<Sidebar />}
      >
        <main className="flex h-full min-h-0 flex-col">
          <ErrorBoundary key={runId}>
            {runId ? <RunPage /> : hasRuns ? showsOverview && <Overview /> : <Welcome />}
          </ErrorBoundary>
        </main>
      </Split>
      {dialog === 'new-run' && <NewRun onClose={close} />}
      {dialog === 'settings' && <Settings onClose={close} />}
      {dialog === 'palette' && <Palette onClose={close} />}
      {dropping && createPortal(<DropHint />, document.body)}
    </div>
  )
}

function DropHint(): ReactNode {
  return (
    <div className="pointer-events-none fixed inset-3 z-40 grid place-items-center rounded-xl border-2 border-dashed border-accent bg-bg/85 text-lg font-medium">
      Drop a spec or a plan for a new run
    </div>
  )
}
