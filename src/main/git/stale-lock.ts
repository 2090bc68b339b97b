import { statSync } from 'node:fs'
import { rm } from 'node:fs/promises'

/** A git that outlived a killed Downbeat may still be at work, so a young lock is respected. */
const staleAfterMs = 3000

/** Whether the file exists and is young enough for its holder to be alive. */
export function isFresh(file: string): boolean {
  const stats = statSync(file, { throwIfNoEntry: false })
  return stats !== undefined && Math.abs(Date.now() - stats.mtimeMs) < staleAfterMs
}

/** Removes a lock that a killed git left behind. True if the way is now clear. */
export async function removeIfStale(file: string): Promise<boolean> {
  if (isFresh(file)) return false
  await rm(file, { force: true })
  return true
}
