import type { Control } from '../process/control.ts'
import type { CommandFailure, RunRow } from './rows/run.ts'
import type { CheckRow } from './rows/work.ts'

export interface CheckRequest {
  /** Names the request. Asking again with it attaches to that run, also after a restart. */
  key: string
  commit: string
  commands: readonly string[]
  /** Goes on past a failure, to find them all. */
  exhaustive?: boolean
  /** A failure is not tried again. */
  once?: boolean
}

/** On whose behalf commands run. */
export interface Asker extends Control, Pick<CheckRow, 'stage' | 'tasks'> {
  run: RunRow
}

export interface Pass {
  kind: 'passed'
  /** The commit's tree as the commands left it, if they changed a tracked file. */
  rewritten: string | null
  /** What it holds for, if that is not this machine. */
  place?: string
}

export type CheckResult =
  Pass | { kind: 'failed'; failure: CommandFailure; more?: CommandFailure[] } | { kind: 'halted' }

/** Runs commands on a tree that holds only the commit, set-up's output, `copy` and the caches. */
export interface CheckRunner {
  run(request: CheckRequest, asker: Asker): Promise<CheckResult>
  /** Sees to their end the run's checks that have outlived a restart, for whoever asks with their keys. */
  resume(run: RunRow, control: Control): Promise<void>
  /** How many requests can be at work at once. */
  width(run: RunRow): number
}
