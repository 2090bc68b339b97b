import { StructureChangedError } from './errors.ts'
import type { AnyMachine, MachineTable } from './machine.ts'
import type { Run } from './run.ts'
import type { EngineStore } from './store.ts'

/** The machines that an engine can run, by name. */
export class Machines {
  readonly #byName = new Map<string, AnyMachine>()
  readonly #store: EngineStore

  constructor(store: EngineStore) {
    this.#store = store
  }

  add(machine: AnyMachine): void {
    this.#byName.set(machine.name, machine)
  }

  of(run: Run): AnyMachine {
    const machine = this.#byName.get(run.machine)
    if (!machine) {
      throw new Error(
        `Run "${run.id}" needs the machine "${run.machine}": pass it in \`machines\`.`,
      )
    }
    if (machine.table.hash === run.hash) return machine
    throw new StructureChangedError(
      `"${run.machine}" has changed since run "${run.id}" began ` +
        `(${difference(this.#store.table(run.hash), machine.table)}). ` +
        'The run is untouched: resume it with the earlier version, or start a new one.',
    )
  }
}

function difference(before: MachineTable | undefined, after: MachineTable): string {
  const names = (table?: MachineTable): string[] => table?.states.map(({ name }) => name) ?? []
  const [was, is] = [names(before), names(after)]
  const changes = [
    ...is.filter((name) => !was.includes(name)).map((name) => `"${name}" was added`),
    ...was.filter((name) => !is.includes(name)).map((name) => `"${name}" was removed`),
  ]
  return changes.join(', ') || 'its states are connected differently'
}
