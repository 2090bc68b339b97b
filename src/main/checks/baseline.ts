import { isConfined } from '../../shared/settings.ts'
import { runIsHalted } from '../capacity/halts.ts'
import { treeOf } from '../git/revisions.ts'
import type { Control } from '../process/control.ts'
import { recordEvent } from '../store/history.ts'
import type { CommandFailure, RunRow } from '../store/rows/run.ts'
import type { Tools } from '../store/tools.ts'
import { passOf, recordPass } from './cache.ts'
import { describeFailure } from './execute.ts'
import { keyOf } from './run-checks.ts'
import { confinement, failsOnlyInside } from './sandbox/findings.ts'
import { findNeeds } from './sandbox/needs.ts'

/**
 * Proves set-up and checks where the run starts, so that no agent is blamed for what was broken.
 * That is the head: the base commit, or the landed work that a re-plan's version builds on.
 * It also settles the level `auto`.
 */
export async function checkBaseline(
  tools: Tools<'store' | 'checks' | 'env'>,
  runId: string,
  signal: AbortSignal,
): Promise<void> {
  const { store } = tools
  let run = store.runs.require(runId)
  if (isConfined(run.settings) && !run.needs)
    run = store.runs.patch(runId, { needs: await findNeeds(run, await tools.env) })
  const isOpen = run.settings.permissions === 'auto'

  // A worker with no sandbox never answers at that level, so another must not wait for it.
  const halted = (): boolean => {
    const present = store.runs.require(runId)
    return runIsHalted(present) || present.settings.permissions !== run.settings.permissions
  }

  const first = await failuresOf(tools, run, { signal, halted })
  if (!first) return
  // Code that an agent wrote must not get out of the sandbox by failing in it.
  const mayLeave = isOpen && first.length > 0 && run.head === run.base.commit
  const unconfined = { ...run, settings: { ...run.settings, permissions: 'edit' as const } }
  const second = mayLeave ? await failuresOf(tools, unconfined, { signal, halted }) : first
  if (!second) return
  const onlyInside = first.filter(
    (inside) =>
      !second.some(({ command, setup }) => command === inside.command || (setup && !inside.setup)),
  )
  const failures = onlyInside.length > 0 ? second : first

  store.atomically(() => {
    // A person has chosen another level meanwhile, so the next tick proves that one.
    const { settings, preflight } = store.runs.require(runId)
    if (settings.permissions !== run.settings.permissions) return
    const finding =
      onlyInside.length > 0
        ? failsOnlyInside(onlyInside)
        : isConfined(settings) && failures.length === 0 && confinement(run)
    if (finding && !preflight.some(({ text }) => text === finding.text)) {
      recordEvent(store, run, finding.text)
      store.runs.patch(runId, { preflight: [...preflight, finding] })
    }
    if (finding)
      store.runs.patch(runId, {
        settings: { ...settings, permissions: onlyInside.length > 0 ? 'edit' : 'sandbox' },
      })
    for (const failure of failures)
      recordEvent(store, run, `${describeFailure(failure)} on the base commit.`)
    store.runs.patch(runId, {
      baseline: failures.length > 0 ? 'failed' : 'passed',
      baselineFailures: failures,
    })
  })
}

/** All of them, so that the conductor decides once. Null if it was halted. */
async function failuresOf(
  { store, checks }: Tools<'store' | 'checks'>,
  run: RunRow,
  control: Control,
): Promise<CommandFailure[] | null> {
  const commands = [...new Set([...run.commands.checks, ...run.commands.quickChecks])]
  const tree = await treeOf(run.repo, run.head)
  if (run.commands.setup.length + commands.length === 0 || passOf(store, run, tree, commands))
    return []
  const asker = { run, stage: 'base' as const, tasks: [], ...control }
  const key = keyOf(asker, tree, commands)
  const result = await checks.run({ key, commit: run.head, commands, exhaustive: true }, asker)
  if (result.kind === 'halted') return null
  if (result.kind === 'failed') return [result.failure, ...(result.more ?? [])]
  recordPass(store, run, tree, commands, result)
  return []
}
