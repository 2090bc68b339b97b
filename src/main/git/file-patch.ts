import { diffTree } from './changed-files.ts'
import type { Range } from './history.ts'
import type { Repository } from './repository.ts'
import { git } from './run-git.ts'

export interface PatchLimits {
  maxBytes: number
  maxLines: number
  maxLineLength: number
}

const defaultLimits: PatchLimits = { maxBytes: 1_000_000, maxLines: 5000, maxLineLength: 2000 }

/** One file's unified diff. Cut short, it is still a well-formed patch. */
export async function filePatch(
  repo: Repository,
  { from, to }: Range,
  file: { path: string; oldPath?: string | null },
  limits: Partial<PatchLimits> = {},
): Promise<{ patch: string; truncated: boolean }> {
  const { maxBytes, maxLines, maxLineLength } = { ...defaultLimits, ...limits }
  const paths = file.oldPath ? [file.oldPath, file.path] : [file.path]
  const result = await git(repo.root, [...diffTree, '--patch', from, to, '--', ...paths], {
    config: { 'diff.suppressBlankEmpty': 'false' },
    maxBytes,
  })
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
  }
}

function recountLastHunk(lines: string[]): string[] {
  const start = lines.findLastIndex((line) => line.startsWith('@@ '))
  if (start === -1) return lines
  const [header = '', ...body] = lines.slice(start)
  if (body.length === 0) return lines.slice(0, start)
  const count = (sign: string): number =>
    body.filter((line) => line.startsWith(' ') || line.startsWith(sign)).length
  const range = `@@ -$1,${count('-')} +$2,${count('+')} @@`
  return lines.with(start, header.replace(/^@@ -(\d+)\S* \+(\d+)\S* @@/, range))
}
