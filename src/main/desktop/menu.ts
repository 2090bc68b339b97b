import { app, BrowserWindow, Menu, type MenuItemConstructorOptions as Item } from 'electron'
import { ACTION_IDS, ACTIONS, type Action } from '../../shared/actions.ts'
import { ConsoleWindow } from './console-window.ts'

const separator: Item = { type: 'separator' }

/** An action goes to the focused window, or with none to `first`, which opens for it. */
export function installMenu(first: ConsoleWindow): void {
  const isMac = process.platform === 'darwin'

  const actions = (menu: Action['menu']): Item[] =>
    ACTION_IDS.filter((id) => ACTIONS[id].menu === menu).map((id) => ({
      id,
      label: ACTIONS[id].label,
      accelerator: ACTIONS[id].shortcut,
      // The page handles the keys. The menu only shows them.
      registerAccelerator: false,
      click() {
        const focused = BrowserWindow.getFocusedWindow()
        const window = (focused && ConsoleWindow.of(focused.webContents)) ?? first
        window.show()
        window.send({ type: 'action', id })
      },
    }))
  const items = (...roles: Item['role'][]): Item[] => roles.map((role) => ({ role }))

  const template: Item[] = [
    ...(isMac ? items('appMenu') : []),
    {
      label: '&File',
      submenu: [
        ...actions('File'),
        separator,
        ...(isMac ? items('close') : items('close', 'quit')),
      ],
    },
    { role: 'editMenu' },
    {
      label: '&View',
      submenu: [
        ...actions('View'),
        separator,
        ...items('resetZoom', 'zoomIn', 'zoomOut', 'togglefullscreen'),
        separator,
        ...(app.isPackaged ? items('reload') : items('reload', 'toggleDevTools')),
      ],
    },
    { label: '&Run', submenu: actions('Run') },
    ...(isMac ? items('windowMenu') : []),
    { role: 'help', submenu: [...actions('Help'), ...(isMac ? [] : items('about'))] },
  ]
  app.setAboutPanelOptions({ applicationName: 'Downbeat', applicationVersion: app.getVersion() })
  Menu.setApplicationMenu(Menu.buildFromTemplate(template))
}
