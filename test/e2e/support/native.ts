import { mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'

interface Uses {
  openDialog: { title: string }
  saveDialog: { defaultPath: string }
  messageBox: { message: string; detail: string; buttons: string[] }
  openExternal: { url: string }
  openPath: { path: string }
  notification: { title: string; body: string }
  badge: { count: number }
  keepAwake: { on: boolean }
  tray: { items: string[] }
}

/** The test's side of `native-stubs.cjs`. It lives in files, so it works before and after the app. */
export class Native {
  readonly folder: string

  constructor(folder: string) {
    this.folder = folder
    mkdirSync(folder)
    writeFileSync(join(folder, 'uses.jsonl'), '')
    this.answer()
  }

  /** For the next dialogs, in order: a path, or a button's label. Any further one is cancelled. */
  answer(...answers: string[]) {
    writeFileSync(join(this.folder, 'answers.json'), JSON.stringify(answers))
  }

  /** What the app has asked of the operating system so far. Use it with `expect.poll`. */
  uses<Kind extends keyof Uses>(wanted: Kind): Uses[Kind][] {
    const lines = readFileSync(join(this.folder, 'uses.jsonl'), 'utf8').split('\n').slice(0, -1)
    return lines.flatMap((line) => {
      const { kind, ...details } = JSON.parse(line)
      return kind === wanted ? [details] : []
    })
  }
}
