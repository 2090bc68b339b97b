import type { MachineTable } from './machine.ts'
import type { Context, Run, Transition } from './run.ts'
import type { EdgeCount, EngineStore, RunFilter } from './store.ts'

/** Everything that can be read about runs. It needs no machine and no lease. */
export class RunReader {
  readonly #store: EngineStore

  constructor(store: EngineStore) {
    this.#store = store
  }

  run(runId: string): Run | undefined {
    return this.#store.run(runId)
  }

  runs(filter: RunFilter = {}): Run[] {
    return this.#store.runs(filter)
  }

  children(runId: string): Run[] {
    return this.#store.runs({ parent: runId })
  }

  context<C extends object = Context>(runId: string): C {
    // The caller knows which machine the run belongs to.
    return this.#store.context(runId) as C
  }

  /** The application's own fields in the index of runs. */
  fields(runId: string): Context {
    return this.#store.fields(runId)
  }

  /** The table that the run was started with, or last upgraded to. */
  table(runId: string): MachineTable | undefined {
    const run = this.#store.run(runId)
    return run && this.#store.table(run.hash)
  }

  /** How often each state was entered, and each edge taken. */
  path(runId: string): { visits: Record<string, number>; edges: EdgeCount[] } {
    const edges = this.#store.edgeCounts(runId)
    const visits = new Map<string, number>()
    for (const { to, count } of edges) visits.set(to, (visits.get(to) ?? 0) + count)
    return { visits: Object.fromEntries(visits), edges }
  }

  audit(runId: string, afterSeq = 0): Transition[] {
    return this.#store.transitions(runId, afterSeq)
  }

  auditJsonLines(runId: string): string {
    return this.audit(runId)
      .map((transition) => `${JSON.stringify(transition)}\n`)
      .join('')
  }

  /** The `llmLabel`s that each node ran with, in order of first use. */
  usedModels(runId: string): Record<string, string[]> {
    const used = new Map<string, string[]>()
    for (const { from, model } of this.audit(runId)) {
      if (from && model) used.set(from, [...new Set([...(used.get(from) ?? []), model])])
    }
    return Object.fromEntries(used)
  }
}
