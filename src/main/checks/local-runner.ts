import { randomUUID } from 'node:crypto'
import { replacePaths } from '../git/replace-paths.ts'
import { addFiles, listEdited } from '../git/worktree-files.ts'
import type { Control } from '../process/control.ts'
import type { Asker, CheckRequest, CheckResult, CheckRunner } from '../store/check-runner.ts'
import type { CommandFailure } from '../store/rows/run.ts'
import type { Sitting } from '../store/rows/work.ts'
import { readSettings } from '../store/settings.ts'
import type { Tools } from '../store/tools.ts'
import { pathsChanged } from '../workspace/work.ts'
import { located } from '../workspace/worktrees.ts'
import { inCheckSlot, onCommit, onOwnBench } from './bench.ts'
import { type Bench, execute, tryTwice } from './execute.ts'
import { isUnwanted } from './is-unwanted.ts'
import { setUpAfterReset } from './set-up.ts'

/** A check that outlived a restart. Whoever asks for it may halt it. */
interface Resumed {
  askers: Control[]
  result: Promise<CheckResult>
}

/** Runs checks on this machine, in worktrees that no agent ever gets. */
export function localRunner(tools: Tools<'store' | 'home' | 'env'>): CheckRunner {
  const running = new Map<string, Promise<CheckResult>>()
  const resumed = new Map<string, Resumed>()

  async function answer(request: CheckRequest, asker: Asker): Promise<CheckResult> {
    const earlier = resumed.get(request.key)
    resumed.delete(request.key)
    earlier?.askers.push(asker)
    const made = await earlier?.result
    const first = made?.kind === 'halted' ? undefined : made
    if (first && (first.kind === 'passed' || request.once)) return first
    // A second try starts from a clean tree too, or it could pass on what the first built.
    const attempt = (): Promise<CheckResult> => runOnce(tools, request, asker)
    return inCheckSlot(tools, asker, () =>
      request.once ? attempt() : tryTwice(tools.store, attempt, first),
    )
  }

  return {
    run(request, asker) {
      const { key } = request
      const result = running.get(key) ?? answer(request, asker).finally(() => running.delete(key))
      running.set(key, result)
      return result
    },

    async resume(run, control) {
      const results = tools.store.worktrees.of(run.id).flatMap(({ id, user, sitting }) => {
        if (!sitting || !user) return []
        const askers = [control]
        const { stage, tasks, key } = sitting
        const halted = (): boolean => isUnwanted(tools.store, tasks, askers)
        const bench = {
          run,
          stage,
          tasks,
          signal: control.signal,
          halted,
          worktree: located(tools, { id }),
        }
        const result = onOwnBench(tools, bench, user, () => sit(tools, bench, sitting))
        resumed.set(key, { askers, result })
        return result
      })
      await Promise.all(results)
    },

    width: () => readSettings(tools.store).maxChecks,
  }
}

async function runOnce(
  tools: Tools<'store' | 'home' | 'env'>,
  { key, commit, commands, exhaustive = false }: CheckRequest,
  asker: Asker,
): Promise<CheckResult> {
  if (asker.halted()) return { kind: 'halted' }
  return onCommit(tools, asker, commit, async (bench) => {
    const prepared = await setUpAfterReset(tools, bench, commit)
    if (prepared.kind !== 'passed') return prepared
    const sitting = {
      key,
      commit,
      exhaustive,
      stage: asker.stage,
      tasks: asker.tasks,
      commands: commands.map((command) => ({ id: randomUUID(), command })),
      began: prepared.left ?? commit,
    }
    tools.store.worktrees.patch(bench.worktree.id, { sitting })
    return sit(tools, bench, sitting)
  })
}

async function sit(
  tools: Tools<'store' | 'home' | 'env'>,
  bench: Bench,
  { commit, commands, exhaustive, began }: Sitting,
): Promise<CheckResult> {
  const failures: CommandFailure[] = []
  for (const { id, command } of commands) {
    const judgement = await execute(tools, bench, command, { id })
    if (judgement.kind === 'halted') return judgement
    if (judgement.kind === 'failed' && failures.push(judgement.failure) && !exhaustive) break
  }
  const [failure, ...more] = failures
  if (failure) return { kind: 'failed', failure, more }
  return { kind: 'passed', rewritten: await rewrittenTree(bench, commit, began) }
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
