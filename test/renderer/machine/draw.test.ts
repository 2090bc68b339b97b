import { expect, it } from 'vitest'
import { createConductorMachine } from '../../../src/main/conductor/machine.ts'
import { draw } from '../../../src/renderer/machine/draw.ts'
import type { MachineView } from '../../../src/shared/views/machine.ts'

function view(states: string[], edges: { from: string; to: string }[], taken = 0): MachineView {
  return {
    start: states[0]!,
    current: states[0]!,
    tone: 'active',
    states: states.map((name) => ({ name, visits: taken })),
    edges: edges.map(({ from, to }) => ({ from, to, label: '', taken })),
  }
}

const table = createConductorMachine({ ports: {} as never })
const conductor = (taken: number) => view(Object.keys(table.states), [...table.edges], taken)

function rows(machine: MachineView) {
  const nodes = draw(machine, 1200).nodes.toSorted((a, b) => a.y - b.y || a.x - b.x)
  return [...Map.groupBy(nodes, ({ y }) => y).values()].map((row) =>
    row.map(({ name }) => name).join(' '),
  )
}

it('puts the conductor on one road, with its detours and other endings above', () => {
  expect(rows(conductor(1))).toEqual([
    'refine rejected retry fail needsHuman',
    'generate scoreGate review persist dispatch awaitWave advance finish',
  ])
})

it('puts the repair of a pipeline above its gate', () => {
  const steps = ['prepare', 'implement', 'scope', 'checks', 'land', 'DONE']
  const edges = [
    ...steps.slice(1).map((to, index) => ({ from: steps[index]!, to })),
    ...['scope', 'checks', 'land'].map((from) => ({ from, to: 'repair' })),
    { from: 'repair', to: 'scope' },
    ...[...steps.slice(0, -1), 'repair'].flatMap((from) =>
      ['DONE', 'FAILED', from].map((to) => ({ from, to })),
    ),
  ]
  expect(rows(view([...steps, 'repair', 'FAILED'], edges))).toEqual(['repair', steps.join(' ')])
})

it('moves nothing as edges are taken, and draws every edge that was', () => {
  const [before, after] = [draw(conductor(0), 1200), draw(conductor(12), 1200)]
  expect([after.width, after.height]).toEqual([before.width, before.height])
  for (const node of before.nodes) expect(after.nodes).toContainEqual({ ...node, visits: 12 })
  const pairs = (edges: readonly { from: string; to: string }[]) =>
    new Set(edges.map(({ from, to }) => `${from} ${to}`))
  expect(pairs(after.lines)).toEqual(pairs(table.edges))
})

it.each(['generate', 'refine', 'dispatch', 'awaitWave'])(
  'moves nothing for an ending reached from %s',
  (from) => {
    const states = Object.keys(table.states).filter((name) => name !== 'needsHuman')
    const edges = table.edges.filter(({ to }) => to !== 'needsHuman')
    const stuck = view([...states, 'needsHuman'], [...edges, { from, to: 'needsHuman' }])
    expect(draw(stuck, 1200).nodes.slice(0, -1)).toEqual(draw(view(states, edges), 1200).nodes)
  },
)

it('fits the conductor beside the sidebar of the smallest window', () => {
  expect(draw(conductor(1), 751).width).toBeLessThanOrEqual(751)
})
