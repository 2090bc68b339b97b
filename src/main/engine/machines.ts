import type { Journal } from './journal.ts'
import type { AnyMachine } from './machine.ts'
import type { Run } from './run.ts'
import { upgrade } from './upgrade.ts'

/** A run as its machine of today sees it. */
export interface Fit {
  machine: AnyMachine
  run: Run
  /** Set if the stored run has an earlier structure. Call it inside `write`, before any other change. */
  recordUpgrade?: () => Run
}

/** The machines that an engine can run, by name. */
export class Machines {
  readonly #byName = new Map<string, AnyMachine>()
  readonly #journal: Journal

  constructor(journal: Journal) {
    this.#journal = journal
  }

  add(machine: AnyMachine): void {
    this.#byName.set(machine.name, machine)
  }

  /** Writes nothing. Throws if the run has a structure that its machine cannot take up. */
  fit(run: Run): Fit {
    const machine = this.#byName.get(run.machine)
    if (!machine) {
      throw new Error(
        `Run "${run.id}" needs the machine "${run.machine}": pass it in \`machines\`.`,
      )
    }
    if (machine.table.hash === run.hash) return { machine, run }

    const { store } = this.#journal
    const past = { table: store.table(run.hash), audit: store.transitions(run.id, 0) }
    const change = upgrade(machine, run, past)
    const recordUpgrade = (): Run => {
      store.putTable(machine.table)
      return this.#journal.apply(run, change)
    }
    return { machine, run: change.run, recordUpgrade }
  }
}
