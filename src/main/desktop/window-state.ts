import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { app, nativeTheme, screen, type BrowserWindow, type Rectangle } from 'electron'

export const MINIMUM_SIZE = { width: 1024, height: 700 }
const FIRST_SIZE = { width: 1440, height: 900 }

interface WindowState {
  bounds: Partial<Rectangle>
  maximized: boolean
  /** A copy of the setting, so that the first frame has the right colour before the store is open. */
  theme: typeof nativeTheme.themeSource
}

const stateFile = (): string => join(app.getPath('userData'), 'window.json')

/** Read by hand: the window opens before zod has loaded. */
export function recallWindowState(): WindowState {
  const { bounds, maximized, theme } = readState()
  return {
    bounds: isRectangle(bounds) ? fitOnScreen(bounds) : firstSize(),
    maximized: maximized === true,
    theme: theme === 'light' || theme === 'dark' ? theme : 'system',
  }
}

export function rememberWindowState(window: BrowserWindow): void {
  const state: WindowState = {
    bounds: window.getNormalBounds(),
    maximized: window.isMaximized(),
    theme: nativeTheme.themeSource,
  }
  try {
    writeFileSync(stateFile(), JSON.stringify(state))
  } catch (error) {
    // A full disk must not keep the window from closing.
    console.error(error)
  }
}

function readState(): Record<string, unknown> {
  try {
    return { ...JSON.parse(readFileSync(stateFile(), 'utf8')) }
  } catch {
    return {}
  }
}

function isRectangle(value: unknown): value is Rectangle {
  const fields = new Map(Object.entries(value ?? {}))
  return ['x', 'y', 'width', 'height'].every(
    (key) => Math.abs(fields.get(key)) < 1e6 && Number.isInteger(fields.get(key)),
  )
}

function firstSize(): Partial<Rectangle> {
  const { width, height } = fitOnScreen({ ...screen.getPrimaryDisplay().workArea, ...FIRST_SIZE })
  return { width, height }
}

/** The display that held the window may have been unplugged since. */
function fitOnScreen(bounds: Rectangle): Rectangle {
  const area = screen.getDisplayMatching(bounds).workArea
  const width = clamp(bounds.width, MINIMUM_SIZE.width, area.width)
  const height = clamp(bounds.height, MINIMUM_SIZE.height, area.height)
  return {
    x: clamp(bounds.x, area.x, area.x + area.width - width),
    y: clamp(bounds.y, area.y, area.y + area.height - height),
    width,
    height,
  }
}

const clamp = (value: number, low: number, high: number): number =>
  Math.max(low, Math.min(value, high))
