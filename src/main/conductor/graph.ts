import { InputError } from '../../shared/input-error.ts'
import type { CommandResult } from '../engine/commands.ts'
import type { Engine } from '../engine/engine.ts'
import type { Machine } from '../engine/machine.ts'
import type { Run } from '../engine/run.ts'
import type { ConductorEntries } from './entries.ts'
import type { WaveResult } from './ports.ts'
import type { ReviewAnswer, ReviewRequest } from './review.ts'
import type { ConductorSeed, ConductorState, Domain } from './state.ts'
import type { WaveRequest } from './wave-states.ts'

export interface ConductorSnapshot<D extends Domain = Domain> {
  run: Run
  state: ConductorState<D>
  /** Set while the run waits for a review. */
  review?: ReviewRequest<D>
  /** Set while the run waits for the result of a wave. */
  wave?: WaveRequest
}

/** Each call executes until the run ends or needs an answer. What is refused throws `InputError`. */
export class ConductorGraph<D extends Domain = Domain> {
  readonly engine: Engine
  readonly machine: Machine<ConductorState<D>, ConductorSeed<D>>

  constructor(engine: Engine, machine: Machine<ConductorState<D>, ConductorSeed<D>>) {
    this.engine = engine
    this.machine = machine
  }

  /** Starts a run; given the id of one that exists, carries on with that one. */
  async invoke(
    seed: ConductorSeed<D>,
    { runId }: { runId?: string } = {},
  ): Promise<ConductorSnapshot<D>> {
    return this.#drive(this.engine.start(this.machine, seed, { id: runId }).id)
  }

  /**
   * Answers the run's wait; with no answer, has it look again or carry on after a crash.
   * With `waitId`, an answer to a review that has since been replaced is refused.
   */
  async resume(
    runId: string,
    answer?: ReviewAnswer<D> | WaveResult,
    { waitId, by }: { waitId?: string; by?: string } = {},
  ): Promise<ConductorSnapshot<D>> {
    if (answer === undefined) this.engine.wake(runId)
    else {
      const current = this.engine.run(runId)?.wait?.id ?? ''
      accepted(this.engine.signal(runId, waitId ?? current, answer, by))
    }
    return this.#drive(runId)
  }

  /** Calls the port that failed again. */
  async continueRun(runId: string, answer?: string): Promise<ConductorSnapshot<D>> {
    accepted(this.engine.continueRun(runId, answer))
    return this.#drive(runId)
  }

  async reopen<Entry extends keyof ConductorEntries>(
    runId: string,
    entry: Entry,
    payload?: ConductorEntries<D>[Entry],
  ): Promise<ConductorSnapshot<D>> {
    accepted(this.engine.reenter(runId, entry, payload))
    return this.#drive(runId)
  }

  snapshot(runId: string): ConductorSnapshot<D> {
    const run = this.engine.run(runId)
    if (!run) throw new InputError(`There is no run "${runId}".`)
    const detailOf = <Detail>(state: string, name: string): Detail | undefined =>
      // These two waits are the conductor's own, and it wrote their details.
      run.state === state && run.wait?.name === name ? (run.wait.detail as Detail) : undefined
    return {
      run,
      state: this.engine.context(runId),
      review: detailOf('review', 'review'),
      wave: detailOf('awaitWave', 'wave'),
    }
  }

  async #drive(runId: string): Promise<ConductorSnapshot<D>> {
    await this.engine.drive(runId)
    return this.snapshot(runId)
  }
}

function accepted(result: CommandResult): void {
  if (!result.ok) throw new InputError(result.message)
}
