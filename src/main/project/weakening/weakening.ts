import { listChanges } from '../../git/changed-files.ts'
import type { Range } from '../../git/history.ts'
import type { Repository } from '../../git/repository.ts'
import { readEdits, type Weakening } from './edit.ts'
import { editedChecks, mayDefineChecks } from './edited-checks.ts'
import { mayHoldTests, weakenedTests } from './weakened-tests.ts'

/** The ways in which a change makes its own checks easier to pass. `checks` are the run's commands. */
export async function findWeakening(
  repo: Repository,
  range: Range,
  checks: readonly string[],
): Promise<Weakening[]> {
  const matters = (path: string): boolean => mayHoldTests(path) || mayDefineChecks(path, checks)
  const changes = (await listChanges(repo, range)).filter(
    ({ path, oldPath }) => matters(path) || matters(oldPath ?? path),
  )
  const edits = await readEdits(repo, range, changes)
  return [...weakenedTests(edits), ...edits.flatMap((edit) => editedChecks(edit, checks))]
}
