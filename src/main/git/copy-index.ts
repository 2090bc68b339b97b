import { statSync } from 'node:fs'
import { copyFile, rm, utimes } from 'node:fs/promises'

/** Starting from the real index spares git from reading the files that have not changed. */
export async function copyIndex(from: string, to: string): Promise<boolean> {
  await rm(to, { force: true })
  const stats = statSync(from, { throwIfNoEntry: false })
  if (stats === undefined) return false
  await copyFile(from, to)
  // Git rereads files as young as the index. A younger copy would hide an edit of the same size.
  const seconds = Math.floor(stats.mtimeMs / 1000)
  await utimes(to, seconds, seconds)
  return true
}
