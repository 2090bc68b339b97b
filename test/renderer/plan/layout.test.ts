import * as fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { edgesOf } from '../../../src/renderer/plan/graph/edges.ts'
import { layOut } from '../../../src/renderer/plan/graph/layout.ts'
import { layOutOverview } from '../../../src/renderer/plan/graph/overview-layout.ts'
import { buildGraph } from '../../../src/shared/plan/graph.ts'
import { anyPlan, chain, planOf, task, times } from '../../shared/plan/plans.ts'

describe('the graph of a plan', () => {
  it('puts each card in the column of its wave, inside the canvas and clear of the others', async () => {
    await fc.assert(
      fc.property(anyPlan, (plan) => {
        const graph = buildGraph(plan)
        const removed = planOf([task('gone')]).tasks.map((gone) => ({ task: gone, wave: 3 }))
        const { cards, columns, cardHeight, height } = layOut(graph, removed, {
          width: 800,
          short: false,
        })
        expect(cards.size).toBe(plan.tasks.length + 1)
        for (const { id, wave } of graph.nodes.values()) expect(cards.get(id)?.column).toBe(wave)
        for (const column of columns) {
          for (const [row, { y }] of column.entries()) {
            expect(y + cardHeight).toBeLessThan(column[row + 1]?.y ?? height)
          }
        }
      }),
      { seed: 6 },
    )
  })

  it('draws only the critical path and the lines of the selected task when there are too many', () => {
    const graph = buildGraph(
      planOf([task('root'), ...times(200, (n) => task(`t${n}`, { dependsOn: ['root'] }))]),
    )
    expect(edgesOf(graph, 't7').edges.map(({ to }) => to)).toEqual(['t0', 't7'])
  })
})

describe('the overview of a plan', () => {
  const room = { width: 860, height: 520 }
  const inWaves = (tasks: number, each: number) =>
    buildGraph(
      planOf(times(tasks, (n) => task(`t${n}`, { dependsOn: n < each ? [] : [`t${n - each}`] }))),
    )

  it.each([1, 4, 60])('names all of 60 tasks in sight, in waves of %i', (each) => {
    const { cards, width, height } = layOutOverview(inWaves(60, each), [], room)
    expect([...cards.values()].filter((card) => !card.folded && card.width > 200)).toHaveLength(60)
    expect(width).toBeLessThanOrEqual(room.width)
    expect(height).toBeLessThanOrEqual(room.height)
  })

  it.each([4, 8, 200])(
    'folds 200 tasks in waves of %i into sight, but not the critical path',
    (each) => {
      const graph = inWaves(200, each)
      const { cards, width, height } = layOutOverview(graph, [], room)
      expect(width).toBeLessThanOrEqual(room.width)
      expect(height).toBeLessThanOrEqual(room.height)
      expect([...cards.values()].filter(({ folded }) => !folded).length).toBeGreaterThanOrEqual(90)
      expect(graph.criticalPath.filter((id) => cards.get(id)!.folded)).toEqual([])
    },
  )

  it('scrolls sideways rather than shrink, when folding cannot help', () => {
    const { cards, width, height } = layOutOverview(buildGraph(planOf(chain(400))), [], room)
    expect([...cards.values()].filter((card) => card.folded || card.width < 120)).toEqual([])
    expect(width).toBeGreaterThan(room.width)
    expect(height).toBeLessThanOrEqual(room.height)
  })

  it('puts every task in a band of its wave, clear of the others, in any room', async () => {
    const anyRoom = fc.record({ width: fc.nat(900), height: fc.nat(200) })
    await fc.assert(
      fc.property(anyPlan, anyRoom, (plan, small) => {
        const graph = buildGraph(plan)
        const { cards, bands } = layOutOverview(graph, [], small)
        for (const { id, wave } of graph.nodes.values()) {
          const { x, y, width } = cards.get(id)!
          const around = bands.filter(
            (band) =>
              x >= band.x &&
              x + width <= band.x + band.width &&
              y >= band.y &&
              y < band.y + band.height,
          )
          expect(around.map((band) => band.wave)).toEqual([wave])
          const over = [...cards.values()].filter(
            (other) => other.y === y && other.x >= x && other.x < x + width,
          )
          expect(over).toHaveLength(1)
        }
      }),
      { seed: 12 },
    )
  })
})
