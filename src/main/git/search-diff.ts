import type { DiffSearch } from '../../shared/views/changes.ts'
import { diffTree, listChanges } from './changed-files.ts'
import type { Range } from './history.ts'
import type { Repository } from './repository.ts'
import { git } from './run-git.ts'

const MOST_MATCHES = 1000
const MOST_BYTES = 100_000_000
const MOST_QUOTED = 300

/** The lines of a diff that pass a test. An unchanged line beside a change counts as new. */
export async function searchDiff(
  repo: Repository,
  range: Range,
  isMatch: (text: string) => boolean,
): Promise<DiffSearch> {
  const [changes, { stdout, truncated }] = await Promise.all([
    listChanges(repo, range),
    git(repo.root, [...diffTree, '--patch', range.from, range.to, '--'], {
      config: { 'diff.suppressBlankEmpty': 'false' },
      maxBytes: MOST_BYTES,
    }),
  ])
  // A patch quotes unusual names, so they are taken from the list, which has the same order.
  const paths = changes.map(({ path }) => path).values()
  const matches: DiffSearch['matches'] = []
  let file = { header: '', path: '' }
  let next: { old: number; new: number } | null = null
  for (const row of stdout.split('\n')) {
    const hunk = /^@@ -(\d+)\S* \+(\d+)/.exec(row)
    if (hunk) next = { old: Number(hunk[1]), new: Number(hunk[2]) }
    else if (row.startsWith('diff --git ')) {
      // A file that becomes a link has two patches under one header.
      if (row !== file.header) file = { header: row, path: paths.next().value ?? '' }
      next = null
    } else if (next && /^[-+ ]/.test(row)) {
      const side = row.startsWith('-') ? 'old' : 'new'
      const line = next[side]++
      if (row.startsWith(' ')) next.old++
      if (!isMatch(row.slice(1))) continue
      if (matches.length === MOST_MATCHES) return { matches, more: true }
      const text = row.slice(1).trim().slice(0, MOST_QUOTED).toWellFormed()
      matches.push({ path: file.path, side, line, text })
    }
  }
  return { matches, more: truncated }
}
