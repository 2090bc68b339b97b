import { replacePaths } from '../git/replace-paths.ts'
import { addFiles, listEdited } from '../git/worktree-files.ts'
import type { Asker, CheckRequest, CheckResult, CheckRunner } from '../store/check-runner.ts'
import type { CommandFailure } from '../store/rows/run.ts'
import type { Tools } from '../store/tools.ts'
import { pathsChanged } from '../workspace/work.ts'
import { inCheckSlot, onCommit } from './bench.ts'
import { type Bench, execute, tryTwice } from './execute.ts'
import { setUpAfterReset } from './set-up.ts'

/** Runs checks on this machine, in worktrees that no agent ever gets. */
export function localRunner(tools: Tools<'store' | 'home' | 'env'>): CheckRunner {
  const running = new Map<string, Promise<CheckResult>>()
  return {
    run(request, asker) {
      const { key } = request
      // A second try starts from a clean tree too, or it could pass on what the first built.
      const attempt = (): Promise<CheckResult> => runOnce(tools, request, asker)
      const result =
        running.get(key) ??
        inCheckSlot(tools, asker, () =>
          request.once ? attempt() : tryTwice(tools.store, attempt),
        ).finally(() => running.delete(key))
      running.set(key, result)
      return result
    },
  }
}

async function runOnce(
  tools: Tools<'store' | 'home' | 'env'>,
  { commit, commands, exhaustive }: CheckRequest,
  asker: Asker,
): Promise<CheckResult> {
  if (asker.halted()) return { kind: 'halted' }
  return onCommit(tools, asker, commit, async (bench) => {
    const prepared = await setUpAfterReset(tools, bench, commit)
    if (prepared.kind !== 'passed') return prepared
    const failures: CommandFailure[] = []
    for (const command of commands) {
      const judgement = await execute(tools, bench, command)
      if (judgement.kind === 'halted') return judgement
      if (judgement.kind === 'failed' && failures.push(judgement.failure) && !exhaustive) break
    }
    const [failure, ...more] = failures
    if (failure) return { kind: 'failed', failure, more }
    return {
      kind: 'passed',
      rewritten: await rewrittenTree(bench, commit, prepared.left ?? commit),
    }
  })
}

/** `began` is the tree that set-up left, whose own changes are not the commands'. */
async function rewrittenTree(
  { run, worktree }: Bench,
  commit: string,
  began: string,
): Promise<string | null> {
  const edited = await listEdited(run.repo, worktree.path, commit)
  if (edited.length === 0) return null
  const source = await addFiles(run.repo, worktree.path, began, edited)
  const paths = await pathsChanged(run, { from: began, to: source })
  return paths.length === 0 ? null : replacePaths(run.repo, commit, { source, paths })
}
