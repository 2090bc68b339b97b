import { app, Menu, Tray, type MenuItemConstructorOptions } from 'electron'
import { needsYou, type RunSummary } from '../../shared/views/run.ts'
import type { ConsoleWindow } from './console-window.ts'
import { paths } from './paths.ts'
import type { RunWatch } from './run-watch.ts'

const MOST_RUNS = 10
const LONGEST_TITLE = 48

/** While the window is closed, an icon lists the runs that are going or waiting for you. */
export function showTrayWhileClosed(watch: RunWatch, window: ConsoleWindow): void {
  let tray: Tray | null = null
  let listed: string | null = null

  function runItem(run: RunSummary): MenuItemConstructorOptions {
    const title = Array.from(run.title).slice(0, LONGEST_TITLE).join('')
    return {
      // A single ampersand would mark an access key.
      label: `${title} · ${run.headline}`.replaceAll('&', '&&'),
      click() {
        window.show()
        window.send({ type: 'open', runId: run.id, taskId: run.attention })
      },
    }
  }

  function update(): void {
    if (window.native) {
      tray?.destroy()
      tray = listed = null
      return
    }
    tray ??= createTray(window)
    const runs = watch.runs().filter((run) => !run.settled || run.wakesAt !== null || needsYou(run))
    const items = runs.slice(0, MOST_RUNS).map(runItem)
    // Replacing the menu closes it under the pointer.
    const key = JSON.stringify(items)
    if (key === listed) return
    listed = key
    tray.setContextMenu(
      Menu.buildFromTemplate([
        { label: 'Open Downbeat', click: () => window.show() },
        ...items,
        { type: 'separator' },
        { label: 'Quit Downbeat', click: () => app.quit() },
      ]),
    )
  }

  watch.onChange(update)
  window.onOpenOrClose(update)
}

function createTray(window: ConsoleWindow): Tray {
  const tray = new Tray(process.platform === 'darwin' ? paths.menuBarIcon : paths.trayIcon)
  tray.setToolTip('Downbeat')
  if (process.platform !== 'darwin') tray.on('click', () => window.show())
  return tray
}
