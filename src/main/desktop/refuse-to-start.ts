import { app, BrowserWindow, dialog, shell } from 'electron'
import { InputError } from '../../shared/input-error.ts'

/** Says why the data folder could not be opened, as when its database is damaged or newer, and exits. */
export async function refuseToStart(error: unknown, home: string): Promise<void> {
  const cause = error instanceof Error ? error.message : String(error)
  console.error(error instanceof InputError ? cause : error)
  await app.whenReady()
  for (const window of BrowserWindow.getAllWindows()) window.hide()
  const { response } = await dialog.showMessageBox({
    type: 'error',
    title: 'Downbeat',
    message: 'Downbeat cannot start.',
    detail: `${cause}\n\nIts data folder is ${home}. Set DOWNBEAT_HOME to use another.`,
    buttons: ['Quit', 'Show Data Folder'],
    cancelId: 0,
  })
  if (response === 1) await shell.openPath(home)
  app.exit(1)
}
