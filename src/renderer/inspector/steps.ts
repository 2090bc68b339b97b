import type { MachineView } from '../../shared/views/machine.ts'

export interface Step {
  name: string
  visits: number
  standing: 'passed' | 'failed' | 'ahead' | MachineView['tone']
}

/** The states in which every pipeline ends. */
const ENDS = ['DONE', 'NEEDS_HUMAN', 'FAILED']

/** A pipeline on one line: its steps in order, and a repair after the check that needed one. */
export function stepsOf({ states, edges, current, tone }: MachineView): Step[] {
  const at = states.findIndex(({ name }) => name === current)
  const repairs = edges.filter(({ label }) => label === 'repaired').map(({ from }) => from)
  const detours = [...repairs, 'NEEDS_HUMAN', 'FAILED']
  const wentOn = (name: string): boolean =>
    edges.some(
      ({ from, to, taken }) => from === name && to !== name && taken > 0 && !detours.includes(to),
    )

  function standingOf(name: string, visits: number, index: number): Step['standing'] {
    if (name === current) return tone
    if (visits === 0) return 'ahead'
    if (repairs.includes(name)) return 'passed'
    // A gate starts over after a repair, so its later checks are to come again.
    if (index > at) return 'ahead'
    return wentOn(name) ? 'passed' : 'failed'
  }

  const steps = states.flatMap(({ name, visits, off }, index) =>
    off || ENDS.includes(name) ? [] : { name, visits, standing: standingOf(name, visits, index) },
  )
  const line = steps.filter(({ name }) => !repairs.includes(name))
  for (const repair of steps.filter(({ name, visits }) => repairs.includes(name) && visits > 0)) {
    const cause = line.findLastIndex(({ name }) =>
      edges.some(({ from, to, taken }) => from === name && to === repair.name && taken > 0),
    )
    line.splice(cause + 1, 0, repair)
  }
  return line
}
