import { lstatSync, mkdirSync, readFileSync, rmdirSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { isInside } from '../git/is-inside.ts'

// To keep a command from making one of its settings files, Claude's sandbox mounts a device over an
// empty placeholder, and removes that when the command ends. A command that is killed leaves them.

/** At the worktree's root. `git add -A` would fail on any of these. */
export const PLACEHOLDERS = [
  '.bash_profile',
  '.bashrc',
  '.claude',
  '.gitconfig',
  '.gitmodules',
  '.idea',
  '.mcp.json',
  '.profile',
  '.ripgreprc',
  '.vscode',
  '.zprofile',
  '.zshrc',
]

// A formatter opens every file, and fails on a device. What is already there stays readable.
const FOLDERS = [
  '.idea',
  '.vscode',
  ...['agents', 'commands', 'hooks', 'output-styles', 'routines', 'skills', 'workflows'].map(
    (name) => `.claude/${name}`,
  ),
  '.claude',
]
const FILES = [
  ...PLACEHOLDERS.filter((name) => !FOLDERS.includes(name)),
  ...['launch.json', 'loop.md', 'scheduled_tasks.json', 'settings.json', 'settings.local.json'].map(
    (name) => `.claude/${name}`,
  ),
]

/** Valid, and already formatted. Claude would take an empty one for its own. */
const contentOf = (path: string): string => (/\.(json|md)$/.test(path) ? '{}\n' : '\n')

/** It passes over a path where the repository has something of its own, or a link that leads out. */
function forEach(worktree: string, paths: string[], change: (file: string) => unknown): void {
  for (const file of paths.map((path) => join(worktree, path))) {
    try {
      if (isInside(worktree, file)) change(file)
    } catch {
      continue
    }
  }
}

export function putReadablePlaceholders(worktree: string): void {
  forEach(worktree, FOLDERS.toReversed(), (folder) => mkdirSync(folder))
  forEach(worktree, FILES, (file) =>
    writeFileSync(file, contentOf(file), { flag: 'wx', mode: 0o444 }),
  )
}

export function removeReadablePlaceholders(worktree: string): void {
  forEach(
    worktree,
    FILES.filter((path) => isPlaceholder(worktree, path)),
    (file) => rmSync(file),
  )
  forEach(worktree, FOLDERS, (folder) => rmdirSync(folder))
}

/** Git checks out no file that its owner cannot write, which tells a placeholder from work. */
export function isPlaceholder(worktree: string, path: string): boolean {
  const file = join(worktree, path)
  try {
    if (!PLACEHOLDERS.includes(path.split('/')[0] ?? '') || !isInside(worktree, file)) return false
    const stats = lstatSync(file)
    return (
      stats.isFile() &&
      (stats.mode & 0o222) === 0 &&
      ['', contentOf(path)].includes(readFileSync(file, 'utf8'))
    )
  } catch {
    return false
  }
}
