import type { MachineView } from '../../../shared/views/machine.ts'
import type { Engine } from '../../engine/engine.ts'
import type { Run } from '../../engine/run.ts'

/** Nearly every state has an edge to these, so they are drawn only once a run has gone there. */
const EXITS = ['needsHuman', 'rejected', 'NEEDS_HUMAN', 'FAILED']

export function machineView(
  engine: Engine,
  run: Run,
  isWaiting: boolean,
  isOff: (state: string) => boolean = () => false,
): MachineView {
  const { start = run.state, states = [], edges = [] } = engine.table(run.id) ?? {}
  const path = engine.path(run.id)
  const isShown = (name: string): boolean => !EXITS.includes(name) || name === run.state
  const shown = edges
    .map(({ from, to, on, label }) => {
      const taken = path.edges.find(
        (edge) => edge.from === from && edge.to === to && edge.label === label,
      )
      return { from, to, label, on, taken: taken?.count ?? 0 }
    })
    .filter(
      ({ to, on, taken }) =>
        isShown(to) && (taken > 0 || !(EXITS.includes(to) || on === 'stop' || on === 'retry')),
    )
  return {
    start,
    current: run.state,
    tone: toneOf(run, isWaiting),
    states: states
      .filter(({ name }) => isShown(name))
      .map(({ name }) => ({
        name,
        visits: path.visits[name] ?? 0,
        ...(isOff(name) && { off: true }),
      })),
    edges: shown.map(({ from, to, label, taken }) => ({ from, to, label, taken })),
  }
}

function toneOf({ status }: Run, isWaiting: boolean): MachineView['tone'] {
  if (status === 'failed' || status === 'needs-human') return 'broken'
  if (status === 'cancelled') return 'stopped'
  if (status === 'done') return 'done'
  return isWaiting ? 'waiting' : 'active'
}
