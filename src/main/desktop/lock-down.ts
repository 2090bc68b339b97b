import { app, session, shell } from 'electron'
import { isConsoleUrl } from './console-page.ts'

/** The page shows text from specs, agents and repositories, so it is trusted with nothing. */
export function lockDown(): void {
  const { defaultSession } = session
  defaultSession.setPermissionRequestHandler((_contents, _permission, answer) => answer(false))
  defaultSession.setPermissionCheckHandler(() => false)
  defaultSession.on('will-download', (event) => event.preventDefault())
  // The spelling checker would download its dictionaries from a third party.
  defaultSession.setSpellCheckerLanguages([])

  app.on('web-contents-created', (_, contents) => {
    contents.on('will-attach-webview', (event) => event.preventDefault())
    contents.on('will-frame-navigate', (event) => {
      const isReload = event.isMainFrame && event.url === contents.getURL()
      if (isReload) return
      event.preventDefault()
      if (event.isMainFrame) openOutside(event.url)
    })
    contents.setWindowOpenHandler(({ url }) => {
      openOutside(url)
      return { action: 'deny' }
    })
  })
}

/** Any other scheme could start a program. */
function openOutside(url: string): void {
  const isWeb = /^https?:\/\//.test(url) && !isConsoleUrl(url)
  if (isWeb) shell.openExternal(url).catch(console.error)
}
