import { create } from 'zustand'
import type { Overview } from '../../shared/contract.ts'
import type { Settings } from '../../shared/settings.ts'
import type { RunView } from '../../shared/views/run.ts'

export const TABS = ['plan', 'waves', 'changes', 'report', 'history', 'spec'] as const
export type Tab = (typeof TABS)[number]

export interface Selection {
  runId: string | null
  /** Null follows the run: Plan until it is approved, then Waves. A finished run opens on Report. */
  tab: Tab | null
  taskId: string | null
}

interface ConsoleState extends Overview, Selection {
  /** The selected run in full. Null until it has been fetched. */
  run: RunView | null
  runError: string | null
  /** The overview of all runs is shown, and none is selected. */
  showsOverview: boolean
  dialog: 'new-run' | 'settings' | 'palette' | null
}

/** Read with a selector: `useConsole((state) => state.taskId)`. */
export const useConsole = create<ConsoleState>(() => ({
  seq: -1,
  runs: [],
  providers: [],
  // Nothing that reads them is rendered before the first snapshot, and the defaults would bring zod.
  settings: {} as Settings,
  scripted: false,
  runId: null,
  tab: null,
  taskId: null,
  run: null,
  runError: null,
  showsOverview: false,
  dialog: null,
}))

export function selectRun(runId: string | null): void {
  if (runId === useConsole.getState().runId) return
  useConsole.setState({
    runId,
    tab: null,
    taskId: null,
    run: null,
    runError: null,
    showsOverview: false,
  })
}

export function showOverview(): void {
  useConsole.setState({
    runId: null,
    tab: null,
    taskId: null,
    run: null,
    runError: null,
    showsOverview: true,
  })
}

export function selectTab(tab: Tab): void {
  useConsole.setState({ tab })
}

export function selectTask(taskId: string | null): void {
  useConsole.setState({ taskId })
}

/** Shows a task of the selected run in the inspector. */
export function openTask(taskId: string): void {
  useConsole.setState({ tab: 'waves', taskId })
}

/** Goes to where a run stands, or to the task in it that needs a person. */
export function openRun(runId: string, taskId: string | null): void {
  selectRun(runId)
  useConsole.setState({ tab: taskId === null ? null : 'waves', taskId })
}

export function showDialog(dialog: ConsoleState['dialog']): void {
  useConsole.setState({ dialog })
}
