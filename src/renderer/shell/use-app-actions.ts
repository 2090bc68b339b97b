import type { Settings } from '../../shared/settings.ts'
import { isStopped } from '../../shared/views/run.ts'
import { count } from '../../shared/wording.ts'
import { useAction } from '../actions/use-action.ts'
import { showDialog, useConsole } from '../state/store.ts'
import { toast } from '../state/toasts.ts'
import { command } from '../state/use-command.ts'

/** Offers the actions that need no run. */
export function useAppActions(): void {
  const scripted = useConsole((state) => state.scripted)
  const anyStopped = useConsole(({ runs }) => runs.some((run) => !run.archived && isStopped(run)))
  const current = useConsole((state) => state.settings.theme)
  const switchTo = (theme: Settings['theme']) =>
    theme !== current && (() => command('settings.update', { patch: { theme } }))

  useAction('run.new', () => showDialog('new-run'))
  useAction('runs.resume', anyStopped && resumeAll)
  useAction('settings.open', () => showDialog('settings'))
  useAction('palette.open', () => showDialog('palette'))
  useAction('theme.light', switchTo('light'))
  useAction('theme.dark', switchTo('dark'))
  useAction('theme.system', switchTo('system'))
  useAction('providers.check', async () => {
    const reply = await command('providers.check', {})
    if (reply.ok) toast('Looked for the CLIs again. The sidebar shows what was found.')
  })
  useAction('demo.open', !scripted && openDemo)
}

async function resumeAll(): Promise<void> {
  const reply = await command('runs.resume', {})
  if (reply.ok) toast(`Resumed ${count(reply.value.runIds.length, 'run')}.`)
}

async function openDemo(): Promise<void> {
  const reply = await command('desktop.openDemo', {})
  if (reply.ok) toast('The demo opens in a window of its own.')
}
