import { diffTree } from './changed-files.ts'
import type { Range } from './history.ts'
import type { Repository } from './repository.ts'
import { git } from './run-git.ts'
import type { GitResult } from './start-git.ts'

export interface PatchLimits {
  maxBytes: number
  maxLines: number
  maxLineLength: number
  /** Unchanged lines on either side of a change. */
  context: number
}

export const PAGE: PatchLimits = {
  maxBytes: 1_000_000,
  maxLines: 5000,
  maxLineLength: 2000,
  context: 3,
}

export interface FilePatch {
  patch: string
  /** Lines are left out, or a long one is cut. */
  truncated: boolean
  /** Lines are left out, which higher limits would bring. */
  more: boolean
}

interface Names {
  path: string
  oldPath?: string | null
}

/** Git's patch of this file alone, though a name also stands for a folder that took its place. */
export function patchOfFile(
  repo: Repository,
  { from, to }: Range,
  { path, oldPath }: Names,
  { flags, maxBytes }: { flags: readonly string[]; maxBytes?: number },
): Promise<GitResult> {
  const names = oldPath ? [oldPath, path] : [path]
  const pathspecs = names.flatMap((name) => [
    `:(literal)${name}`,
    ...(names.some((other) => other.startsWith(`${name}/`))
      ? []
      : [`:(exclude,glob)${name.replace(/[\\*?[]/g, '\\$&')}/**`]),
  ])
  // A file may have moved into a folder of its own name, which then cannot be excluded.
  const filter = oldPath ? ['--diff-filter=R'] : []
  const args = [...diffTree, '--patch', ...flags, ...filter, from, to, '--', ...pathspecs]
  return git(repo.root, args, {
    config: { 'diff.suppressBlankEmpty': 'false' },
    env: { GIT_LITERAL_PATHSPECS: '0' },
    maxBytes,
  })
}

/** One file's unified diff. Cut short, it is still a well-formed patch. */
export async function filePatch(
  repo: Repository,
  range: Range,
  file: Names,
  limits: Partial<PatchLimits> = {},
): Promise<FilePatch> {
  const { maxBytes, maxLines, maxLineLength, context } = { ...PAGE, ...limits }
  const result = await patchOfFile(repo, range, file, { flags: [`-U${context}`], maxBytes })
  const all = result.stdout.split('\n')
  // The last piece is empty, or else a line that the byte cap cut; a long one is worth its start.
  if ((all.at(-1) ?? '').length <= maxLineLength) all.pop()
  const kept = all.slice(0, maxLines)
  const lines = kept.map((line) =>
    line.length > maxLineLength ? `${line.slice(0, maxLineLength).toWellFormed()}…` : line,
  )
  const cut = result.truncated || all.length > maxLines
  return {
    patch: (cut ? recountLastHunk(lines) : lines).map((line) => `${line}\n`).join(''),
    truncated: cut || kept.some((line) => line.length > maxLineLength),
    more: cut,
  }
}

function recountLastHunk(lines: string[]): string[] {
  const start = lines.findLastIndex((line) => line.startsWith('@@ '))
  if (start === -1) return lines
  const [header = '', ...body] = lines.slice(start)
  if (body.length === 0) return lines.slice(0, start)
  const side = (first: string, sign: string): string => {
    const { length } = body.filter((line) => line.startsWith(' ') || line.startsWith(sign))
    const [from = '', was] = first.split(',')
    // A side with no lines is numbered by the line before it.
    return `${Number(from) - (length === 0 && was !== '0' ? 1 : 0)},${length}`
  }
  const recount = (_: string, before: string, after: string): string =>
    `@@ -${side(before, '-')} +${side(after, '+')} @@`
  return lines.with(start, header.replace(/^@@ -(\S+) \+(\S+) @@/, recount))
}
