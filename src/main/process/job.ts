import type { Environment } from './environment.ts'
import type { ProcessIdentity } from './identity.ts'
import type { LineRule } from './line-rules.ts'

/** One process to run under a keeper. All its times count only while the machine is awake. */
export interface Job {
  /** Names the job: a directory runs at most one process, ever. */
  dir: string
  command: string
  args: readonly string[]
  cwd: string
  /** Reaches the keeper through a pipe, and is never written to disk. */
  env: Environment
  /** A file to give as stdin. Without one, stdin is empty. */
  stdin?: string
  /** Windows only: the arguments are already quoted, as cmd.exe needs them. */
  verbatim?: boolean
  timeoutMs: number
  /** Puts stderr into the output file too, and keeps about this many of its last bytes. */
  keepBytes?: number
  /** For a process that writes JSON lines: how to tell that it works, is done or must stop. */
  watch?: Watch
}

export interface Watch {
  rules: readonly LineRule[]
  /** The longest wait for the first line. */
  startMs: number
  stallMs: number
  /** The longest silence while a tool runs. */
  toolStallMs: number
  /** How long the process may live on after its final line. */
  graceMs: number
}

export type Ending =
  /** By itself, or by a signal that was not ours. */
  | { reason: 'exited'; code: number | null; signal: string | null }
  | { reason: 'not-started'; message: string }
  /** A `halt` rule matched. */
  | { reason: 'halted'; cause: string }
  /** `lingered`: it outstayed the grace after its final line. `lost`: its keeper died. */
  | { reason: 'timed-out' | 'stalled' | 'lingered' | 'cancelled' | 'lost' }

export type Exit = Ending & { startedAt: number; endedAt: number }

export interface Claim {
  keeper: ProcessIdentity
  /** The name of a variable that every process of the job inherits. */
  marker: string
  startedAt: number
}
