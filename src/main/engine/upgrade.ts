import type { Change } from './decide.ts'
import { StructureChangedError } from './errors.ts'
import type { AnyMachine, MachineTable, StateMap } from './machine.ts'
import type { Run, Transition } from './run.ts'

/** What is stored about a run's past. */
export interface Past {
  table: MachineTable | undefined
  audit: Transition[]
}

/**
 * Pure: the change that moves a run of an earlier structure onto `machine`. It stays the same visit,
 * with its key, steps, wait and budgets, so outside work that is named by the key is not done again.
 */
export function upgrade(machine: AnyMachine, run: Run, past: Past): Change {
  const refuse = (reason: string): StructureChangedError =>
    new StructureChangedError(
      `"${run.machine}" has changed since run "${run.id}" began (${reason}). ` +
        'The run is untouched: resume it with the earlier version, start a new one, ' +
        `or map its states under "${run.hash}" in \`upgrades\`.`,
    )
  const map = machine.upgrades?.[run.hash]
  if (!map) throw refuse(difference(past.table, machine.table))

  const place = (old: string): string => {
    const name = renamed(map, old)
    const is = machine.table.states.find((state) => state.name === name)
    if (!is) throw refuse(`"${old}" was removed`)
    const was = past.table?.states.find((state) => state.name === old)
    if (was && was.end !== is.end) throw refuse(`"${name}" is another kind of state than "${old}"`)
    return name
  }
  const state = place(run.state)
  const resumeAt = run.resumeAt && (resumption(machine, map, past.audit) ?? place(run.resumeAt))
  return {
    run: { ...run, hash: machine.table.hash, state, resumeAt },
    audit: { outcome: 'upgrade', label: run.hash },
  }
}

const renamed = (map: StateMap, old: string): string =>
  (Object.hasOwn(map, old) ? map[old] : undefined) ?? old

/** Where the state that gave up is now continued: its gate may have gained a new first check. */
function resumption(machine: AnyMachine, map: StateMap, audit: Transition[]): string | undefined {
  const from = audit.findLast(({ outcome }) => outcome !== 'end')?.from
  const state = from ? machine.states[renamed(map, from)] : undefined
  return state && 'execute' in state ? state.resumeAt : undefined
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
