import { app, dialog, powerMonitor } from 'electron'

export type AgentsOnQuit = 'leave' | 'stop'

interface Quitting {
  /** How many agents and checks of the user's own runs are working. */
  working(): number
  close(agents: AgentsOnQuit): Promise<void>
}

/** Holds back every way of quitting until the user has said what becomes of working agents. */
export function confirmQuit(quitting: Quitting): void {
  let state: 'running' | 'asking' | 'closing' | 'closed' = 'running'

  async function quit(agents: AgentsOnQuit): Promise<void> {
    if (state === 'closing' || state === 'closed') return
    state = 'closing'
    await quitting.close(agents).catch(console.error)
    state = 'closed'
    app.quit()
  }

  async function askThenQuit(): Promise<void> {
    state = 'asking'
    const working = quitting.working()
    const agents = working === 0 ? 'leave' : await ask(working)
    if (agents) await quit(agents)
    else if (state === 'asking') state = 'running'
  }

  app.on('before-quit', (event) => {
    if (state === 'closed') return
    event.preventDefault()
    // Electron ignores a quit that is asked for while it is still cancelling this one.
    if (state === 'running') setImmediate(() => state === 'running' && void askThenQuit())
  })

  // Nobody is there to answer a question, and leaving the agents loses nothing.
  const quitUnasked = (): void => void quit('leave')
  powerMonitor.on('shutdown', quitUnasked)
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, quitUnasked)
}

async function ask(working: number): Promise<AgentsOnQuit | undefined> {
  const choices: AgentsOnQuit[] = ['leave', 'stop']
  const { response } = await dialog.showMessageBox({
    type: 'question',
    message: `${working === 1 ? 'An agent or check is' : `${working} agents or checks are`} still working.`,
    detail:
      'Left running, they finish what they are doing, and Downbeat collects the results when you ' +
      'open it again. Stopped, they keep their work and resume then. Nothing new starts meanwhile.',
    buttons: ['Leave Running and Quit', 'Stop and Quit', 'Cancel'],
    defaultId: 0,
    cancelId: 2,
    noLink: true,
  })
  return choices[response]
}
