import { app as electron, nativeTheme } from 'electron'
import type { App } from '../app/app.ts'
import { openApp } from '../app/open-app.ts'
import type { Environment } from '../process/environment.ts'
import { answerCall } from './answer-call.ts'
import { callForAttention } from './attention.ts'
import { ConsoleWindow } from './console-window.ts'
import { DemoWindow } from './demo-window.ts'
import { desktopHandlers } from './desktop-handlers.ts'
import { NOT_THE_CONSOLE, type Answer } from './ipc.ts'
import { managePower } from './power.ts'
import { confirmQuit } from './quit.ts'
import { RunWatch } from './run-watch.ts'
import { showTrayWhileClosed } from './tray.ts'

/** Puts the runs behind a window that is already open, and connects them to the desktop. */
export async function openDesktop(
  first: ConsoleWindow,
  home: string,
  env: Promise<Environment>,
): Promise<{ answer: Answer }> {
  const demo = new DemoWindow(env, first.kind === 'demo' ? first : undefined)
  const own = first.kind === 'own' ? await openOwnRuns(first, home, env) : null
  if (!own) await demo.open()

  confirmQuit({
    working: () => own?.app.working() ?? 0,
    async close(agents) {
      await Promise.all([own?.app.close({ agents }), demo.close()])
    },
  })
  electron.on('window-all-closed', () => {
    // On macOS an app stays in the Dock without a window.
    const stays = own && (process.platform === 'darwin' || own.watch.going().length > 0)
    if (!stays) electron.quit()
  })

  const answer: Answer = async (sender, name, input) => {
    const window = ConsoleWindow.of(sender)
    const app = window === demo.window ? await demo.app() : own?.app
    if (!window || !app) return NOT_THE_CONSOLE
    const desktop = desktopHandlers({ app, window, env, openDemo: () => demo.open() })
    const reply = await answerCall({ app, desktop }, name, input)
    // After this reply has been sent.
    if (name === 'overview') setImmediate(() => window.pageListens())
    return reply
  }
  return { answer }
}

async function openOwnRuns(
  window: ConsoleWindow,
  home: string,
  env: Promise<Environment>,
): Promise<{ app: App; watch: RunWatch }> {
  const app = await openApp({ home, env, surface: 'console' })
  app.subscribe((update) => window.send({ type: 'update', update }))

  const watch = await RunWatch.of(app)
  watch.onChange(() => {
    const { theme } = watch.settings
    if (nativeTheme.themeSource !== theme) nativeTheme.themeSource = theme
  })
  callForAttention(watch, window)
  showTrayWhileClosed(watch, window)
  managePower(app, watch)
  return { app, watch }
}
