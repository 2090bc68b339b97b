import { spawn } from 'node:child_process'
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { dirname, resolve } from 'node:path'
import type { Action } from './beats.ts'

export type FileAction = Exclude<
  Action,
  { read: string } | { run: string } | { denied: string } | { asks: string }
>

/** Null stands for no file. */
export interface Change {
  path: string
  before: string | null
  after: string | null
}

export interface Ran {
  output: string
  exitCode: number
}

export function contentOf(path: string): string | null {
  return existsSync(path) ? readFileSync(path, 'utf8') : null
}

/** What the step would do to the disk as it is now; null if it finds nothing to edit or delete. */
export function changeOf(action: FileAction, cwd: string): Change | null {
  const path = pathOf(action, cwd)
  const before = contentOf(path)
  if ('write' in action) return { path, before, after: action.content }
  if ('append' in action) return { path, before, after: (before ?? '') + action.content }
  if (before === null) return null
  if ('delete' in action) return { path, before, after: null }
  if (!before.includes(action.old)) return null
  return { path, before, after: before.replace(action.old, () => action.new) }
}

export function pathOf(action: FileAction, cwd: string): string {
  if ('write' in action) return resolve(cwd, action.write)
  if ('append' in action) return resolve(cwd, action.append)
  return resolve(cwd, 'edit' in action ? action.edit : action.delete)
}

export function applyChange({ path, after }: Change): void {
  if (after === null) return rmSync(path)
  mkdirSync(dirname(path), { recursive: true })
  writeFileSync(path, after)
}

export function runCommand(command: string, cwd: string): Promise<Ran> {
  const env = { ...process.env, ELECTRON_RUN_AS_NODE: undefined }
  const child = spawn(command, {
    cwd,
    env,
    shell: true,
    stdio: ['ignore', 'pipe', 'pipe'],
    windowsHide: true,
  })
  let output = ''
  for (const stream of [child.stdout, child.stderr]) {
    stream.setEncoding('utf8').on('data', (text: string) => (output += text))
  }
  return new Promise((settle) => {
    child.on('error', (error) => settle({ output: error.message, exitCode: 1 }))
    child.on('close', (exitCode) => settle({ output, exitCode: exitCode ?? 1 }))
  })
}
