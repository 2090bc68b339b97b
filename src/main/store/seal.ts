import { existsSync, readFileSync, statSync, writeFileSync } from 'node:fs'

// Checking a database reads all of it, so a start would slow with every stored run. The last process
// to close one notes its size and time, and a file that nothing has touched since is not checked again.

const sealFile = (file: string): string => `${file}-seal`

/** Null while a log stands beside it: a process has it open, or died with it open. */
function stateOf(file: string): string | null {
  const stats = statSync(file, { bigint: true, throwIfNoEntry: false })
  return stats && !existsSync(`${file}-wal`) ? `${stats.size} ${stats.mtimeNs}` : null
}

export function seal(file: string): void {
  const state = stateOf(file)
  try {
    if (state !== null) writeFileSync(sealFile(file), state)
  } catch {
    // On a full disk, the next start checks the file.
  }
}

export const isSealed = (file: string): boolean =>
  existsSync(sealFile(file)) && readFileSync(sealFile(file), 'utf8') === stateOf(file)
