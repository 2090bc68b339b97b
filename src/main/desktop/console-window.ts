import { BrowserWindow, dialog, nativeTheme, type WebContents } from 'electron'
import type { ConsoleEvent } from '../../shared/contract.ts'
import { channels } from './channels.ts'
import { consoleUrl } from './console-page.ts'
import { paths } from './paths.ts'
import { MINIMUM_SIZE, recallWindowState, rememberWindowState } from './window-state.ts'

const CRASH_LOOP = { crashes: 3, withinMs: 30_000 }

const owners = new WeakMap<WebContents, ConsoleWindow>()

/** The window on one set of runs. It can be closed and shown again; the runs do not notice. */
export class ConsoleWindow {
  readonly kind: 'own' | 'demo'
  #window: BrowserWindow | null = null
  /** Events that wait for a page that is still loading. Null once it listens. */
  #held: ConsoleEvent[] | null = []
  #crashes: number[] = []
  readonly #listeners: (() => void)[] = []

  constructor(kind: 'own' | 'demo') {
    this.kind = kind
  }

  static of(contents: WebContents): ConsoleWindow | undefined {
    return owners.get(contents)
  }

  /** Null while it is closed. */
  get native(): BrowserWindow | null {
    return this.#window
  }

  show(): BrowserWindow {
    if (this.#window) {
      if (this.#window.isMinimized()) this.#window.restore()
      this.#window.show()
    } else {
      this.#window = this.#create()
      for (const listener of this.#listeners) listener()
    }
    return this.#window
  }

  onOpenOrClose(listener: () => void): void {
    this.#listeners.push(listener)
  }

  send(event: ConsoleEvent): void {
    // Updates are never held: a page that loads asks for a snapshot.
    if (this.#held && event.type !== 'update') this.#held.push(event)
    else this.#window?.webContents.send(channels.event, event)
  }

  /** The page has its first snapshot, so it can act on events. */
  pageListens(): void {
    const held = this.#held ?? []
    this.#held = null
    for (const event of held) this.send(event)
  }

  #create(): BrowserWindow {
    const { bounds, maximized } = recallWindowState()
    const window = new BrowserWindow({
      // The demo is centred, so that it does not exactly cover the user's own window.
      ...(this.kind === 'own' ? bounds : { width: bounds.width, height: bounds.height }),
      minWidth: MINIMUM_SIZE.width,
      minHeight: MINIMUM_SIZE.height,
      title: this.kind === 'own' ? 'Downbeat' : 'Downbeat demo (scripted agents)',
      // Elsewhere the icon comes from the executable.
      icon: process.platform === 'linux' ? paths.windowIcon : undefined,
      backgroundColor: nativeTheme.shouldUseDarkColors ? '#0e1013' : '#fbfbfa',
      webPreferences: {
        preload: paths.preload,
        sandbox: true,
        contextIsolation: true,
        nodeIntegration: false,
        spellcheck: false,
      },
    })
    owners.set(window.webContents, this)
    if (this.kind === 'own') {
      if (maximized) window.maximize()
      window.on('close', () => rememberWindowState(window))
    } else {
      window.on('page-title-updated', (event) => event.preventDefault())
    }
    window.on('closed', () => {
      this.#window = null
      this.#held = []
      for (const listener of this.#listeners) listener()
    })
    window.webContents.on('did-navigate', () => (this.#held ??= []))
    window.webContents.on('render-process-gone', (_, { reason }) => {
      if (reason !== 'clean-exit') void this.#recover(window)
    })
    window.loadURL(consoleUrl.href).catch(console.error)
    return window
  }

  /** The page holds only a view, so reloading it loses nothing. */
  async #recover(window: BrowserWindow): Promise<void> {
    const now = performance.now()
    this.#held ??= []
    this.#crashes = [...this.#crashes.filter((at) => now - at < CRASH_LOOP.withinMs), now]
    if (this.#crashes.length >= CRASH_LOOP.crashes) {
      const { response } = await dialog.showMessageBox(window, {
        type: 'error',
        message: 'The window keeps crashing.',
        detail: 'Your runs are not affected, and the downbeat command still reaches them.',
        buttons: ['Reload', 'Close Window'],
        cancelId: 1,
      })
      if (response === 1) return window.close()
    }
    // Navigating from within the crash event can bring down the main process too.
    setImmediate(() => window.isDestroyed() || window.reload())
  }
}
