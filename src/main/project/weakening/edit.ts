import type { Change } from '../../git/changed-files.ts'
import type { Range } from '../../git/history.ts'
import { readFilesAt } from '../../git/read-files.ts'
import type { Repository } from '../../git/repository.ts'

export interface Weakening {
  kind: 'deleted-test' | 'skipped-test' | 'focused-test' | 'edited-check' | 'edited-config'
  path: string
  /** A whole sentence for the conductor. */
  text: string
}

/** A changed file with its text on both sides, which is empty where it does not exist. */
export interface Edit extends Change {
  before: string
  after: string
}

export async function readEdits(
  repo: Repository,
  range: Range,
  changes: readonly Change[],
): Promise<Edit[]> {
  const [before, after] = await Promise.all([
    readFilesAt(
      repo,
      range.from,
      changes.map(({ path, oldPath }) => oldPath ?? path),
    ),
    readFilesAt(
      repo,
      range.to,
      changes.map(({ path }) => path),
    ),
  ])
  const clean = (text = ''): string => text.replace(/^\uFEFF/, '').replaceAll('\r\n', '\n')
  return changes.map((change) => ({
    ...change,
    before: clean(before.get(change.oldPath ?? change.path)),
    after: clean(after.get(change.path)),
  }))
}
