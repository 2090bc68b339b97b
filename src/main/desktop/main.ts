import { mkdirSync, mkdtempSync, rmSync } from 'node:fs'
import { enableCompileCache } from 'node:module'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { app, Menu, nativeTheme } from 'electron'
import { dataFolder } from '../app/data-folder.ts'
import { adoptLoginPath } from '../process/login-path.ts'
import { declareScheme, serveConsolePage } from './console-page.ts'
import { ConsoleWindow } from './console-window.ts'
import { listenForCalls } from './ipc.ts'
import { lockDown } from './lock-down.ts'
import { installMenu } from './menu.ts'
import { refuseToStart } from './refuse-to-start.ts'
import { recallWindowState } from './window-state.ts'

// What is imported above stays small: the window opens first, and the rest loads while it does.

const home = dataFolder(process.env)
const isDemo = process.argv.includes('--demo')

/** Chromium's profile holds the single-instance lock, so each data folder gets a console of its own. */
function claimProfile(): boolean {
  const profile = isDemo ? mkdtempSync(join(tmpdir(), 'downbeat-window-')) : join(home, 'window')
  mkdirSync(profile, { recursive: true, mode: 0o700 })
  app.setPath('userData', profile)
  if (isDemo) process.on('exit', () => rmSync(profile, { recursive: true, force: true }))
  else enableCompileCache(join(profile, 'compile-cache'))
  return app.requestSingleInstanceLock()
}

async function start(): Promise<void> {
  if (!claimProfile()) return app.quit()
  app.setAppUserModelId('dev.downbeat.console')
  declareScheme()
  // Spares Electron the building of its default menu.
  Menu.setApplicationMenu(null)
  await app.whenReady()

  lockDown()
  serveConsolePage()
  nativeTheme.themeSource = recallWindowState().theme
  const window = new ConsoleWindow(isDemo ? 'demo' : 'own')
  installMenu(window)
  window.show()
  app.on('second-instance', () => window.show())
  app.on('activate', () => window.show())

  const env = adoptLoginPath()
  const desktop = import('./desktop.ts').then(({ openDesktop }) => openDesktop(window, home, env))
  listenForCalls(async (...call) => (await desktop).answer(...call))
  await desktop
}

// Not awaited: Electron becomes ready only once this module has been evaluated.
start().catch((error: unknown) => refuseToStart(error, home))
