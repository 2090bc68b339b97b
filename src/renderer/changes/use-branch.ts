import type { BranchView } from '../../shared/views/changes.ts'
import type { RunView } from '../../shared/views/run.ts'
import { useNow } from '../state/use-now.ts'
import { useQuery } from '../state/use-query.ts'
import { useReturns } from '../state/use-returns.ts'

/** A commit made by hand raises no update, and the window may be in sight beside the terminal. */
const EVERY_MS = 5000

export function useBranch(run: RunView): BranchView | undefined {
  const version = `${run.head} ${useReturns()} ${useNow(EVERY_MS)}`
  return useQuery('diff.branch', { runId: run.id }, version).data
}
