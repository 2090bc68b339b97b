import { commitTree } from '../../git/commit-tree.ts'
import type { Range } from '../../git/history.ts'
import type { JudgedEdit } from '../../project/judges/judges.ts'
import type { Asker, CheckRequest } from '../../store/check-runner.ts'
import type { CommandFailure, RunRow } from '../../store/rows/run.ts'
import type { Tools } from '../../store/tools.ts'
import { passOf, PLATFORM, recordPass } from '../cache.ts'
import { keyOf } from '../run-checks.ts'

type Options = Pick<CheckRequest, 'exhaustive' | 'once'>

/** A change under trial, and the means to run commands on any mix of its two sides. */
export interface Lab {
  run: RunRow
  /** Both are trees. */
  range: Range
  edits: JudgedEdit[]
  /** Of the machine whose shell reads the commands, which may be a worker. */
  platform: string
  /** What failed, which is nothing after a halt. */
  failures(
    stage: Asker['stage'],
    tree: string,
    commands: readonly string[],
    options?: Options,
  ): Promise<CommandFailure[]>
  /** If so, nothing that was found counts. */
  wasHalted(): boolean
}

export function openLab(
  { store, checks }: Tools<'store' | 'checks'>,
  asker: Asker,
  { base, range, edits }: Pick<Lab, 'range' | 'edits'> & { base: string },
): Lab {
  const { run } = asker
  let halted = false
  return {
    run,
    range,
    edits,
    platform: store.runs.require(run.id).workerPlatform ?? PLATFORM,
    wasHalted: () => halted,
    async failures(stage, tree, commands, options) {
      if (halted || commands.length === 0 || passOf(store, run, tree, commands)) return []
      const commit = await commitTree(run.repo, { tree, parents: [base], message: 'Trial' })
      const key = keyOf({ ...asker, stage }, tree, commands)
      const result = await checks.run({ key, commit, commands, ...options }, { ...asker, stage })
      if (result.kind === 'passed') recordPass(store, run, tree, commands, result)
      halted = result.kind === 'halted'
      return result.kind === 'failed' ? [result.failure, ...(result.more ?? [])] : []
    },
  }
}
