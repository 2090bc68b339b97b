import { posix } from 'node:path'
import { type ChangedFile, linesBeyondEndings } from './changed-files.ts'
import type { Range } from './history.ts'
import { readFilesAt } from './read-files.ts'
import type { Repository } from './repository.ts'

const KINDS: Partial<Record<string, string>> = {
  '100644': 'file',
  '100755': 'executable',
  '120000': 'symlink',
  '160000': 'submodule',
}

/** By path, what the lines of a patch do not show, such as "file → symlink" or "CRLF → LF". */
export async function changeNotes(
  repo: Repository,
  range: Range,
  files: readonly ChangedFile[],
): Promise<Map<string, string[]>> {
  const endings = await changedEndings(repo, range, files)
  const folders = new Set(
    files.flatMap(({ path, oldPath }) => [path, oldPath ?? path].flatMap(foldersAbove)),
  )
  return new Map(
    files.map(({ path, modes }) => {
      const absent = folders.has(path) ? 'folder' : undefined
      const [before, after] = modes.map((mode) => KINDS[mode] ?? absent)
      const kind = before && after ? arrow(before, after) : (before ?? after)
      return [path, [kind === 'file' ? undefined : kind, endings.get(path)].flatMap((n) => n ?? [])]
    }),
  )
}

const arrow = (before: string, after: string): string | undefined =>
  before === after ? undefined : `${before} → ${after}`

function foldersAbove(path: string): string[] {
  const folder = posix.dirname(path)
  return folder === '.' ? [] : [folder, ...foldersAbove(folder)]
}

async function changedEndings(
  repo: Repository,
  range: Range,
  files: readonly ChangedFile[],
): Promise<Map<string, string | undefined>> {
  const edited = files.filter(({ added, removed }) => added > 0 && removed > 0)
  if (edited.length === 0) return new Map()
  // Only the files whose diff shrinks when endings are ignored have to be read.
  const counts = await linesBeyondEndings(repo, range)
  const suspects = edited.filter(({ path, added }) => (counts.get(path) ?? 0) < added)
  const [before, after] = await Promise.all([
    readFilesAt(
      repo,
      range.from,
      suspects.map(({ path, oldPath }) => oldPath ?? path),
    ),
    readFilesAt(
      repo,
      range.to,
      suspects.map(({ path }) => path),
    ),
  ])
  return new Map(
    suspects.map(({ path, oldPath }) => {
      const [was, is] = [endingOf(before.get(oldPath ?? path)), endingOf(after.get(path))]
      if (was === MIXED && is === MIXED) return [path, MIXED]
      return [path, was && is && arrow(was, is)]
    }),
  )
}

const MIXED = 'CRLF and LF'

function endingOf(text = ''): string | undefined {
  const hasLf = /(?<!\r)\n/.test(text)
  if (text.includes('\r\n')) return hasLf ? MIXED : 'CRLF'
  return hasLf ? 'LF' : undefined
}
