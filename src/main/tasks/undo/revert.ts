import type { Merge } from '../../git/merge.ts'
import { revertChanges } from '../../git/revert.ts'
import type { RunRow } from '../../store/rows/run.ts'
import type { TaskRow } from '../../store/rows/task.ts'

type Change = { from: string; commit: string }

/** What an undo takes back, the last to land first. Empty for any other task. */
export const changesUndoneBy = ({ origin }: TaskRow): Change[] =>
  origin.kind === 'undo' ? origin.targets.flatMap(({ change }) => change ?? []) : []

/** What git makes of an undo on this commit. */
export const revertOn = ({ repo }: RunRow, task: TaskRow, commit: string): Promise<Merge> =>
  revertChanges(repo, commit, changesUndoneBy(task))
