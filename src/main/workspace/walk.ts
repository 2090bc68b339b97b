import type { Stats } from 'node:fs'
import { lstat, readdir } from 'node:fs/promises'
import { join } from 'node:path'

/** A tool's own mark on a folder that it can make again, such as Cargo's on `target`. */
const CACHE_TAG = 'CACHEDIR.TAG'

export interface Found {
  entries: Map<string, Stats>
  /** What was passed over: paths that `skip` names, and folders that are marked as caches. */
  skipped: string[]
}

/** Everything at and below these paths of a folder. Links are not followed. */
export async function walk(
  folder: string,
  paths: readonly string[],
  skip: (path: string) => boolean,
): Promise<Found> {
  const found: Found = { entries: new Map(), skipped: [] }
  async function visit(path: string): Promise<void> {
    if (skip(path)) return void found.skipped.push(path)
    const stats = await lstat(join(folder, path)).catch(() => null)
    const names = stats?.isDirectory() ? await readdir(join(folder, path)) : []
    if (names.includes(CACHE_TAG)) return void found.skipped.push(path)
    if (stats) found.entries.set(path, stats)
    await Promise.all(names.map((name) => visit(`${path}/${name}`)))
  }
  await Promise.all(paths.map(visit))
  return found
}
