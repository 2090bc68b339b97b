export interface Action {
  label: string
  /** An Electron accelerator. The page handles the keys itself and keeps them from the menu. */
  shortcut?: string
  /** The native menu that lists the action. Without one it is only in the palette. */
  menu?: 'File' | 'Run' | 'View' | 'Help'
  /** The keys mean something else in a text field, which keeps them. */
  yieldsToFields?: true
}

const registry = {
  'run.new': { label: 'New run…', shortcut: 'CmdOrCtrl+N', menu: 'File' },
  'run.export': { label: 'Export the run’s record…', menu: 'File' },
  'settings.open': { label: 'Settings…', shortcut: 'CmdOrCtrl+,', menu: 'File' },

  'plan.approve': {
    label: 'Approve and run',
    shortcut: 'CmdOrCtrl+Enter',
    menu: 'Run',
    yieldsToFields: true,
  },
  'plan.constrain': { label: 'Tell the planner what to change' },
  'plan.refine': { label: 'Refine the plan', menu: 'Run' },
  'plan.reject': { label: 'Reject the plan…', menu: 'Run' },
  'plan.edit': { label: 'Edit the plan', shortcut: 'CmdOrCtrl+E', menu: 'Run' },
  'plan.addTask': { label: 'Add a task to the plan' },
  'plan.undo': {
    label: 'Undo the edit to the plan',
    shortcut: 'CmdOrCtrl+Z',
    yieldsToFields: true,
  },
  'plan.redo': {
    label: 'Redo the edit to the plan',
    shortcut: 'CmdOrCtrl+Shift+Z',
    yieldsToFields: true,
  },
  'plan.save': { label: 'Save the edits as a version', shortcut: 'CmdOrCtrl+S' },
  'plan.exportJson': { label: 'Export the plan as JSON…' },
  'plan.exportMarkdown': { label: 'Export the plan as Markdown…' },
  'run.pause': { label: 'Pause run', menu: 'Run' },
  'run.resume': { label: 'Resume run', menu: 'Run' },
  'run.first': { label: 'Run this first', menu: 'Run' },
  'run.queue': { label: 'Choose when the run starts…', menu: 'Run' },
  'run.startNow': { label: 'Start the run now', menu: 'Run' },
  'runs.resume': { label: 'Resume all runs', menu: 'Run' },
  'run.inTurn': { label: 'Run this in its turn' },
  'run.replan': { label: 'Re-plan the remaining work…', menu: 'Run' },
  'run.keepPlan': { label: 'Keep the earlier plan', menu: 'Run' },
  'run.stopRefining': { label: 'Stop refining', menu: 'Run' },
  'run.updateFromBase': { label: 'Update from base', menu: 'Run' },
  'run.follow': { label: 'Follow the pull request', menu: 'Run' },
  'run.unfollow': { label: 'Stop following the pull request' },
  'run.retarget': { label: 'Change the target…', menu: 'Run' },
  'run.fork': { label: 'Fork from a wave…', menu: 'Run' },
  'run.compare': { label: 'Compare with another run…', menu: 'Run' },
  'run.settings': { label: 'Settings for this run…', menu: 'Run' },
  'run.cancel': { label: 'Cancel run…', menu: 'Run' },
  'run.archive': { label: 'Archive run', menu: 'Run' },
  'run.unarchive': { label: 'Restore from the archive' },
  'run.delete': { label: 'Delete run…', menu: 'Run' },

  'task.note': { label: 'Write to the task’s agent' },
  'task.openWorktree': { label: 'Open the task’s worktree' },
  'task.takeOver': { label: 'Take over the task' },
  'task.handBack': { label: 'Hand the task back' },
  'task.stop': { label: 'Stop the task' },
  'task.retry': { label: 'Retry the task…' },
  'task.skip': { label: 'Skip the task…' },
  'task.undo': { label: 'Undo the task…' },

  'changes.search': { label: 'Search the diff' },
  'changes.report': { label: 'Ask for a closing report' },
  'changes.fix': { label: 'Turn what is unmet into tasks' },
  'changes.request': { label: 'Request changes…' },
  'changes.message': { label: 'Edit the commit message' },
  'changes.merge': { label: 'Merge into the base branch', menu: 'Run' },
  'changes.squash': { label: 'Squash into the base branch', menu: 'Run' },
  'changes.pullRequest': { label: 'Open a pull request', menu: 'Run' },

  'palette.open': { label: 'Command palette…', shortcut: 'CmdOrCtrl+K', menu: 'View' },
  'runs.overview': {
    label: 'Show the overview and the queue',
    shortcut: 'CmdOrCtrl+Shift+O',
    menu: 'View',
  },
  'tab.plan': { label: 'Show Plan', shortcut: 'CmdOrCtrl+1', menu: 'View' },
  'tab.waves': { label: 'Show Waves', shortcut: 'CmdOrCtrl+2', menu: 'View' },
  'tab.changes': { label: 'Show Changes', shortcut: 'CmdOrCtrl+3', menu: 'View' },
  'tab.report': { label: 'Show Report', shortcut: 'CmdOrCtrl+4', menu: 'View' },
  'tab.history': { label: 'Show History', shortcut: 'CmdOrCtrl+5', menu: 'View' },
  'tab.spec': { label: 'Show Spec', shortcut: 'CmdOrCtrl+6', menu: 'View' },
  'view.find': { label: 'Find', shortcut: 'CmdOrCtrl+F', menu: 'View' },
  'runs.search': { label: 'Search runs', shortcut: 'CmdOrCtrl+Shift+F', menu: 'View' },
  'runs.next': { label: 'Next run', shortcut: 'CmdOrCtrl+]', menu: 'View' },
  'runs.previous': { label: 'Previous run', shortcut: 'CmdOrCtrl+[', menu: 'View' },
  'runs.needsYou': { label: 'Next run that needs you', shortcut: 'CmdOrCtrl+J', menu: 'View' },
  'theme.light': { label: 'Use the light theme' },
  'theme.dark': { label: 'Use the dark theme' },
  'theme.system': { label: 'Use the system’s theme' },

  'providers.check': { label: 'Look for the agent CLIs again', menu: 'Help' },
  'demo.open': { label: 'Open the demo', menu: 'Help' },
} satisfies Record<string, Action>

export type ActionId = keyof typeof registry

/** The one list behind the native menu, the command palette and the shortcuts, in their order. */
export const ACTIONS: Record<ActionId, Action> = registry

export function isActionId(id: string): id is ActionId {
  return Object.hasOwn(ACTIONS, id)
}

export const ACTION_IDS: ActionId[] = Object.keys(ACTIONS).filter(isActionId)
