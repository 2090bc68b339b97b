import { lstatSync } from 'node:fs'
import { readFile, readlink, realpath } from 'node:fs/promises'
import { join, posix, win32 } from 'node:path'
import { type Change, listChanges } from '../../git/changed-files.ts'
import { filtersOf } from '../../git/filters.ts'
import { isInside } from '../../git/is-inside.ts'
import { leftBehindIn } from '../../git/left-behind.ts'
import { countMarkers } from '../../git/merge.ts'
import { readFilesAt } from '../../git/read-files.ts'
import type { Repository } from '../../git/repository.ts'
import { listNewFiles } from '../../git/worktree-files.ts'
import { looksSecret } from './secrets.ts'

/** The size at which GitHub begins to warn. */
const MAX_MEGABYTES = 50
const isLarge = (bytes: number): boolean => bytes > MAX_MEGABYTES * 2 ** 20
const tooLarge = (path: string): Suspect => ({
  path,
  text: `${path} is larger than ${MAX_MEGABYTES} MB.`,
  unless: 'lfs',
})

/** Something that should not land unless a person says so. */
export interface Hazard {
  /** Null if it is in git's state rather than in a file. */
  path: string | null
  text: string
}

interface Suspect {
  path: string
  text: string
  /** The filter that makes it harmless. */
  unless?: string
}

interface Subject {
  worktree: string
  /** The worktree's snapshot. */
  tree: string
  /** What one of these commits has already is not the task's doing. */
  parents: string[]
}

export async function findHazards(repo: Repository, subject: Subject): Promise<Hazard[]> {
  const { unfinished, stashes } = leftBehindIn(repo, subject.worktree)
  const inGit = [
    ...(unfinished ? [`A git ${unfinished} is half done.`] : []),
    ...stashes.map(
      (id) => `Work is left in the git stash (${id.slice(0, 7)}), and would not land.`,
    ),
  ]
  return [...inGit.map((text) => ({ path: null, text })), ...(await inFiles(repo, subject))]
}

/** It needs no snapshot, which would write such a file into the user's repository. */
export async function findLargeNewFiles(repo: Repository, worktree: string): Promise<Hazard[]> {
  const large = (await listNewFiles(repo, worktree)).filter((path) =>
    isLarge(lstatSync(join(worktree, path), { throwIfNoEntry: false })?.size ?? 0),
  )
  return unfiltered(repo, worktree, large.map(tooLarge))
}

/** Files are read from the worktree, because a tree may hold them encrypted or as pointers. */
async function inFiles(repo: Repository, subject: Subject): Promise<Hazard[]> {
  const { worktree, parents } = subject
  const found: Suspect[] = []
  const markers = new Map<string, { count: number; before: string }>()
  for (const { path, oldPath, status } of await ownChanges(repo, subject)) {
    const file = join(worktree, path)
    const stats = lstatSync(file, { throwIfNoEntry: false })
    if (stats?.isSymbolicLink() && (await leadsOut(worktree, path))) {
      found.push({ path, text: `${path} is a link that leads out of the repository.` })
    }
    if (!stats?.isFile()) continue
    if (isLarge(stats.size)) {
      found.push(tooLarge(path))
      continue
    }
    const text = await readFile(file, 'utf8')
    if (status === 'added' && looksSecret(path, text)) {
      found.push({ path, text: `${path} looks like a secret.`, unless: 'git-crypt' })
    }
    const count = countMarkers(text)
    if (count > 0) markers.set(path, { count, before: oldPath ?? path })
  }

  const marked = [...markers.values()].map(({ before }) => before)
  const earlier = await Promise.all(parents.map((parent) => readFilesAt(repo, parent, marked)))
  for (const [path, { count, before }] of markers) {
    if (earlier.every((files) => count > countMarkers(files.get(before) ?? ''))) {
      found.push({ path, text: `${path} holds conflict markers.` })
    }
  }
  return unfiltered(repo, worktree, found)
}

async function unfiltered(repo: Repository, worktree: string, found: Suspect[]): Promise<Hazard[]> {
  const paths = found.map(({ path }) => path)
  const filters = await filtersOf(repo, worktree, paths)
  return found
    .filter(({ path, unless }) => !unless || !filters.get(path)?.startsWith(unless))
    .map(({ path, text }) => ({ path, text }))
}

/** The files that differ from every parent. */
async function ownChanges(repo: Repository, { tree, parents }: Subject): Promise<Change[]> {
  const [changes = [], ...others] = await Promise.all(
    parents.map((from) => listChanges(repo, { from, to: tree })),
  )
  const changed = others.map((list) => new Set(list.map(({ path }) => path)))
  return changes.filter(
    ({ path, status }) => status !== 'deleted' && changed.every((paths) => paths.has(path)),
  )
}

async function leadsOut(worktree: string, path: string): Promise<boolean> {
  const link = join(worktree, path)
  const target = (await readlink(link)).replaceAll('\\', '/')
  // Either would break in another checkout, even if it leads back into this one.
  if (win32.isAbsolute(target)) return true
  if (posix.join(posix.dirname(path), target).split('/')[0] === '..') return true
  // It may also leave by way of another link. One that dangles leads nowhere.
  const end = await realpath(link).catch(() => null)
  return end !== null && end !== (await realpath(worktree)) && !isInside(worktree, end)
}
