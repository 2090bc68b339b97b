import * as fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { edgesOf } from '../../../src/renderer/plan/graph/edges.ts'
import { layOut } from '../../../src/renderer/plan/graph/layout.ts'
import { buildGraph } from '../../../src/shared/plan/graph.ts'
import { anyPlan, planOf, task, times } from '../../shared/plan/plans.ts'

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
