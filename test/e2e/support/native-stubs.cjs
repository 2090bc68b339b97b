// Loaded into the main process ahead of the app. It stands in for what the operating system would
// show, which Playwright cannot reach, and appends each use to the file that `native.ts` reads.
const { appendFileSync, readFileSync, writeFileSync } = require('node:fs')
const path = require('node:path')
const { app, dialog, Notification, powerSaveBlocker, shell, Tray } = require('electron')

const folder = process.env.DOWNBEAT_TEST_NATIVE
const record = (kind, details) =>
  appendFileSync(path.join(folder, 'uses.jsonl'), `${JSON.stringify({ kind, ...details })}\n`)

function nextAnswer() {
  const file = path.join(folder, 'answers.json')
  const [answer, ...rest] = JSON.parse(readFileSync(file, 'utf8'))
  writeFileSync(file, JSON.stringify(rest))
  return answer
}

dialog.showOpenDialog = async (_window, { title }) => {
  const chosen = nextAnswer()
  record('openDialog', { title })
  return { canceled: !chosen, filePaths: chosen ? [chosen] : [] }
}
dialog.showSaveDialog = async (_window, { defaultPath }) => {
  const chosen = nextAnswer()
  record('saveDialog', { defaultPath })
  return { canceled: !chosen, filePath: chosen ?? '' }
}
dialog.showMessageBox = async (...args) => {
  const { message, detail, buttons, cancelId } = args.at(-1)
  const label = nextAnswer()
  if (label && !buttons.includes(label)) throw new Error(`The dialog has no button "${label}".`)
  record('messageBox', { message, detail, buttons })
  return { response: label ? buttons.indexOf(label) : cancelId }
}

shell.openExternal = async (url) => record('openExternal', { url })
shell.openPath = async (opened) => {
  record('openPath', { path: opened })
  return ''
}

Notification.prototype.show = function () {
  globalThis.lastNotification = this
  record('notification', { title: this.title, body: this.body })
}

/** These stay real, and are only watched. */
function watch(object, method, before) {
  const original = object[method]
  object[method] = function (...args) {
    before.apply(this, args)
    return original.apply(this, args)
  }
}
watch(app, 'setBadgeCount', (count) => record('badge', { count }))
watch(powerSaveBlocker, 'start', () => record('keepAwake', { on: true }))
watch(powerSaveBlocker, 'stop', () => record('keepAwake', { on: false }))
watch(Tray.prototype, 'destroy', () => record('tray', { items: [] }))
watch(Tray.prototype, 'setContextMenu', (menu) => {
  globalThis.trayMenu = menu
  record('tray', { items: menu.items.map(({ label }) => label).filter(Boolean) })
})
