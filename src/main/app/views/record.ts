import type { Tools } from '../../store/tools.ts'
import { tasksOf } from '../../tasks/rows.ts'
import { taskRecord } from './task-record.ts'

/** A run's rows and transitions as JSON Lines. It holds the plan, but no spec, prompt, transcript or environment. */
export function recordOf({ store, engine }: Tools<'store' | 'engine'>, runId: string): string {
  const machines = engine.runs({ root: runId })
  const blockers = new Map(tasksOf(store, runId).map(({ id, blockedBy }) => [id, blockedBy]))
  const parts = {
    system: [
      {
        platform: process.platform,
        arch: process.arch,
        node: process.versions.node,
        electron: process.versions.electron,
      },
    ],
    summary: [store.index.get(runId)],
    run: store.runs.of(runId),
    task: store.tasks
      .of(runId)
      .map((row) => taskRecord({ ...row, blockedBy: blockers.get(row.id) ?? null })),
    call: store.calls.of(runId),
    check: store.checks.of(runId),
    slot: store.slots.of(runId),
    worktree: store.worktrees.of(runId),
    event: store.events.of(runId),
    provider: store.providers.all(),
    block: store.blocks.all(),
    machine: machines,
    transition: machines.flatMap(({ id }) => engine.audit(id)),
  }
  return Object.entries(parts)
    .flatMap(([type, rows]) => rows.map((row) => `${JSON.stringify({ type, ...row })}\n`))
    .join('')
}
