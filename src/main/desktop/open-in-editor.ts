import { existsSync } from 'node:fs'
import { setTimeout } from 'node:timers/promises'
import { shell } from 'electron'
import { InputError } from '../../shared/input-error.ts'
import type { Environment } from '../process/environment.ts'
import { wasNotFound } from '../process/find-program.ts'

/** Some editors return at once and others stay, so only an early failure can be reported. */
const FAILS_WITHIN_MS = 1000

/** `editor` is a program's path, or a command such as `code -n`. Empty leaves it to the system. */
export async function openInEditor(path: string, editor: string, env: Environment): Promise<void> {
  const { execa, parseCommandString } = await import('execa')
  const [program, ...args] = existsSync(editor) ? [editor] : parseCommandString(editor)
  if (!program) {
    const failure = await shell.openPath(path)
    if (failure) throw new InputError(`${path} could not be opened: ${failure}`)
    return
  }

  const opened = execa(program, [...args, path], {
    env,
    extendEnv: false,
    detached: true,
    cleanup: false,
    stdio: 'ignore',
    reject: false,
  })
  const result = await Promise.race([opened, setTimeout(FAILS_WITHIN_MS, null)])
  if (result?.failed) {
    const cause = wasNotFound(program, result, env) ? 'was not found' : `failed to open ${path}`
    throw new InputError(`The editor "${editor}" ${cause}. Name another in Settings.`)
  }
}
