import type { AppCall, CallInput, CallOutput, Update } from '../../shared/contract.ts'
import type { RunView } from '../../shared/views/run.ts'

export interface AppOptions {
  /** The data folder; see `dataFolder`. */
  home: string
  /** For agents, commands and `gh`. A promise lets the window open while the login shell is asked. */
  env: NodeJS.ProcessEnv | Promise<NodeJS.ProcessEnv>
  /** The console drives every run. The command line drives only those that it follows. */
  surface: 'console' | 'command line'
  scripted?: boolean
  /** Hears what goes wrong beside the runs, also while the app closes. */
  onWarning?: (text: string) => void
  /** The wall clock, in epoch milliseconds. */
  now?: () => number
}

/** The commands and queries that the window and the command line share. */
export interface App {
  /** Checks the input against the contract. A refusal is an `InputError`. */
  call<Name extends AppCall>(name: Name, input: CallInput<Name>): Promise<CallOutput<Name>>
  subscribe(listener: (update: Update) => void): () => void
  /**
   * Drives the run, or watches the process that does, until it ends or needs a person. Rejects
   * with the signal's reason when that aborts.
   */
  follow(
    runId: string,
    options?: {
      signal?: AbortSignal
      onChange?: (run: RunView) => void
      /** Goes on past the run's end, until this holds too. */
      until?: (run: RunView) => boolean
    },
  ): Promise<RunView>
  /** Looks at the clock and the rows again, as after sleep. */
  poke(): void
  /** How many agents and commands are working for the runs that this process drives. */
  working(): number
  /** The runs that could go on now, and that no process drives. */
  undriven(): string[]
  /** Agents that are left go on working. Those that are stopped resume their sessions later. */
  close(options?: { agents: 'leave' | 'stop' }): Promise<void>
}
