import type { Worktree } from './worktree.ts'
import { existsSync } from 'node:fs'
import { posix } from 'node:path'
import { pathMatcher } from '../../shared/plan/paths.ts'
import { listInProse } from '../../shared/wording.ts'
import { byProducts } from '../git/by-products.ts'
import { commitTree } from '../git/commit-tree.ts'
import { namedForCopy } from '../git/copy-ignored.ts'
import { isWhole } from '../git/ensure-worktree.ts'
import { setRef } from '../git/refs.ts'
import { resolveCommit, treeOf } from '../git/revisions.ts'
import { addFiles, listUntracked } from '../git/worktree-files.ts'
import { findGitDir } from '../git/worktree-git-dir.ts'
import { recordEvent } from '../store/history.ts'
import { runRefs } from '../store/places.ts'
import type { RunRow } from '../store/rows/run.ts'
import type { Store } from '../store/store.ts'
import { cacheMatcher, readInventory, stampOf } from './inventory.ts'
import { walk } from './walk.ts'
import { type AtWork, refOf, type Work } from './work.ts'

import picomatch from 'picomatch'

/** Ignored files may be a build's output, which must not swell the user's repository. */
const LIMITS = { files: 2000, bytes: 50 * 2 ** 20 }

interface Ignored {
  path: string
  size: number
}

const isByProduct = picomatch(byProducts, { basename: true, dot: true })

/** The files that git ignores, other than copies and what is as set-up left it, smallest first. */
export async function ignoredWork(
  { run, worktree }: Pick<AtWork, 'run' | 'worktree'>,
  concerns: (entry: string) => boolean = () => true,
): Promise<Ignored[]> {
  const entries = (await listUntracked(run.repo, worktree.path, 'ignored')).filter(concerns)
  if (entries.length === 0) return []
  const isCache = cacheMatcher(run)
  const skip = (path: string): boolean =>
    isCache(path) || isByProduct(path) || posix.basename(path) === '.git'
  const found = await walk(worktree.path, entries, skip)
  const copied = new Set(await copiedInto(run, worktree))
  const stamps = (await readInventory(worktree))?.stamps ?? {}
  return [...found.entries]
    .filter(
      ([path, stats]) =>
        (stats.isFile() || stats.isSymbolicLink()) &&
        !copied.has(path) &&
        stamps[path] !== stampOf(stats),
    )
    .map(([path, { size }]) => ({ path, size }))
    .sort((a, b) => a.size - b.size || a.path.localeCompare(b.path))
}

/** A worktree that 0.1.0 made has no inventory. */
export const copiedInto = async (run: RunRow, worktree: Worktree): Promise<string[]> =>
  (await readInventory(worktree))?.copied ?? namedForCopy(run.repo, run.commands.copy)

/** Those that the plan names, or whose ignored folder it names: asking for `src` does not ask for `src/out`. */
export async function declaredButIgnored(atWork: AtWork): Promise<string[]> {
  const { writes } = atWork.task.task
  if (writes.length === 0) return []
  const isDeclared = pathMatcher(writes)
  const files = await ignoredWork(atWork, (entry) =>
    writes.some((declared) => `${declared}/`.startsWith(`${entry}/`)),
  )
  return files.map(({ path }) => path).filter((path) => isDeclared(path))
}

/** Call it before a task gives up its worktree. `work` is its saved commit. */
export async function saveIgnoredWork(store: Store, atWork: AtWork, work: Work): Promise<void> {
  const { run, task, worktree } = atWork
  const files = (await ignoredWork(atWork)).filter(({ path }) => !task.files.includes(path))
  if (files.length === 0) return
  const paths = withinLimits(files)
  const ref = `${refOf(task)}-ignored`
  const tree = await addFiles(run.repo, worktree.path, work.tree, paths)
  const earlier = await resolveCommit(run.repo, ref)
  if (earlier && (await treeOf(run.repo, earlier)) === tree) return
  const message = `Ignored by git: ${task.task.title}`
  const parents = [work.commit, ...(earlier ? [earlier] : [])]
  await setRef(run.repo, ref, await commitTree(run.repo, { tree, parents, message }))
  recordEvent(store, task, describeCopy(files, ref))
}

/** 0.1.0 released worktrees without saving their ignored files. Call it before one is swept or deleted. */
export async function saveUninventoried(
  store: Store,
  run: RunRow,
  worktree: Worktree,
): Promise<void> {
  if (!existsSync(worktree.path) || (await readInventory(worktree))) return
  const gitDir = findGitDir(run.repo, worktree.path)
  if (gitDir === null || !isWhole(gitDir)) return
  const files = await ignoredWork({ run, worktree })
  if (files.length === 0) return
  const tree = await addFiles(run.repo, worktree.path, 'HEAD', withinLimits(files))
  const ref = `${runRefs(run.id)}/left/${tree}`
  await setRef(
    run.repo,
    ref,
    await commitTree(run.repo, { tree, parents: [], message: 'Ignored by git' }),
  )
  recordEvent(store, run, describeCopy(files, ref))
}

function withinLimits(files: Ignored[]): string[] {
  let bytes = 0
  return files
    .filter(({ size }, at) => at < LIMITS.files && (bytes += size) <= LIMITS.bytes)
    .map(({ path }) => path)
}

function describeCopy(files: Ignored[], ref: string): string {
  const they = files.length > 1 ? 'they' : 'it'
  const left = files.slice(withinLimits(files).length).map(({ path }) => path)
  return `Git ignores ${listInProse(files.map(({ path }) => path))}, so ${they} cannot land. A copy is at ${ref}${left.length > 0 ? `, without ${listInProse(left)}, which would take too much room` : ''}.`
}
