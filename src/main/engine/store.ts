import type { MachineTable } from './machine.ts'
import type { Context, Run, Transition } from './run.ts'

export interface ProcessIdentity {
  pid: number
  /** Tells the process from a later one with the same pid. */
  start: string
}

export interface LeaseHolder extends ProcessIdentity {
  /** One engine; a process may have several. */
  engine: string
}

export interface EdgeCount {
  from: string | null
  to: string
  label: string | null
  count: number
}

export interface RunFilter {
  /** `null` selects the runs that have no parent. */
  parent?: string | null
  root?: string
  machine?: string
  /** Only runs that are running or waiting. */
  active?: boolean
}

/** Rows and nothing more: every rule is the engine's, applied inside `transaction`. */
export interface EngineStore {
  /** Runs `work` under the write lock. What it wrote is on disk, whole, on return; or not at all. */
  transaction<Result>(work: () => Result): Result

  run(id: string): Run | undefined
  /** Oldest first. */
  runs(filter: RunFilter): Run[]
  insertRun(run: Run): void
  updateRun(run: Run): void

  table(hash: string): MachineTable | undefined
  putTable(table: MachineTable): void

  context(runId: string): Context
  putContext(runId: string, changes: Context): void
  fields(runId: string): Context
  putFields(runId: string, fields: Context): void

  transitions(runId: string, afterSeq: number): Transition[]
  /** Counts the audit entries that began a visit. */
  edgeCounts(runId: string): EdgeCount[]
  appendTransition(transition: Transition): void

  step(runId: string, name: string): { value: unknown } | undefined
  putStep(runId: string, name: string, value: unknown): void
  clearSteps(runId: string): void

  lease(root: string): LeaseHolder | undefined
  putLease(root: string, holder: LeaseHolder): void
  deleteLease(root: string): void
}
