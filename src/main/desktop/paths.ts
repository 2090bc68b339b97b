import { join } from 'node:path'

const root = join(import.meta.dirname, '../../..')

export const paths = {
  preload: join(root, 'dist/preload/preload.cjs'),
  renderer: join(root, 'dist/renderer'),
  windowIcon: join(root, 'resources/icon-tray@2x.png'),
  trayIcon: join(root, 'resources/icon-tray.png'),
  /** macOS recolours an image whose name ends in "Template" to suit the menu bar. */
  menuBarIcon: join(root, 'resources/icon-trayTemplate.png'),
  badge: join(root, 'resources/icon-badge.png'),
}
