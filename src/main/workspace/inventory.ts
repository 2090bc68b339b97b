import type { Worktree } from './worktree.ts'
import { readFile, rename, rm, writeFile } from 'node:fs/promises'
import type { Stats } from 'node:fs'
import { join, posix } from 'node:path'
import { z } from 'zod'
import { pathMatcher } from '../../shared/plan/paths.ts'
import { deleteFolder } from '../git/remove-worktree.ts'
import { listUntracked } from '../git/worktree-files.ts'
import { parseJson } from '../process/parse-json.ts'
import type { RunRow } from '../store/rows/run.ts'
import { type Found, walk } from './walk.ts'

/** What Downbeat put in a worktree beside its commit. Anything else there is somebody's leftover. */
const inventorySchema = z.object({
  /** From the user's checkout. These are never committed. */
  copied: z.array(z.string()),
  /** The fingerprint of the manifests for which set-up has run. */
  setUpFor: z.string().nullable(),
  /** The untracked files and folders, each with its size and time. */
  stamps: z.record(z.string(), z.string()),
  /** The trees before and after set-up, where git sees a difference. */
  visible: z.object({ from: z.string(), to: z.string() }).nullable(),
})
export type Inventory = z.infer<typeof inventorySchema>

/** Beside the worktree, and so out of the way of whatever runs in it. */
const fileOf = ({ path }: Worktree): string => `${path}.json`

export const stampOf = (stats: Stats): string =>
  stats.isDirectory() ? 'folder' : `${stats.size} ${stats.mtimeMs} ${stats.mode}`

export async function readInventory(worktree: Worktree): Promise<Inventory | undefined> {
  const text = await readFile(fileOf(worktree), 'utf8').catch(() => '')
  return inventorySchema.safeParse(parseJson(text)).data
}

export const dropInventory = (worktree: Worktree): Promise<void> =>
  rm(fileOf(worktree), { force: true })

/** Notes what is in the worktree now as belonging there. */
export async function takeInventory(
  run: RunRow,
  worktree: Worktree,
  facts: Omit<Inventory, 'stamps'>,
): Promise<void> {
  const isBare = facts.copied.length === 0 && facts.setUpFor === null
  const entries = isBare ? [] : (await untrackedIn(run, worktree)).entries
  const stamps = Object.fromEntries([...entries].map(([path, stats]) => [path, stampOf(stats)]))
  await writeFile(`${fileOf(worktree)}.new`, JSON.stringify({ ...facts, stamps }))
  await rename(`${fileOf(worktree)}.new`, fileOf(worktree))
}

/**
 * Deletes what git does not track, other than caches and what the inventory lists. If any of the
 * latter has changed or gone, it all goes, and the answer is false.
 */
export async function sweep(
  run: RunRow,
  worktree: Worktree,
  inventory?: Inventory,
): Promise<boolean> {
  const { entries, skipped } = await untrackedIn(run, worktree)
  const stamps = new Map(Object.entries(inventory?.stamps ?? {}))
  const isIntact =
    inventory !== undefined &&
    stamps.entries().every(([path, stamp]) => {
      const stats = entries.get(path)
      // A folder is listed only while git tracks nothing in it.
      return stats ? stampOf(stats) === stamp : stamp === 'folder'
    })
  const stays = (path: string): boolean =>
    (isIntact && stamps.has(path)) || skipped.some((cache) => cache.startsWith(`${path}/`))
  const going = new Set(entries.keys().filter((path) => !stays(path)))
  for (const path of going) {
    if (!going.has(posix.dirname(path))) await deleteFolder(join(worktree.path, path))
  }
  return isIntact
}

async function untrackedIn(run: RunRow, { path }: Worktree): Promise<Found> {
  return walk(path, await listUntracked(run.repo, path, 'all'), cacheMatcher(run))
}

export const cacheMatcher = ({ commands: { caches } }: RunRow): ((path: string) => boolean) =>
  caches.length > 0 ? pathMatcher(caches) : () => false
