import * as fc from 'fast-check'
import { expect, it } from 'vitest'
import { assess } from '../../../src/renderer/plan/assess.ts'
import { changeTask } from '../../../src/renderer/plan/edits.ts'
import { buildGraph } from '../../../src/shared/plan/graph.ts'
import { normalizePlan } from '../../../src/shared/plan/normalize.ts'
import type { PlanTask } from '../../../src/shared/plan/schema.ts'
import { scorePlan } from '../../../src/shared/plan/score.ts'
import { anyPlan, chain, planOf } from '../../shared/plan/plans.ts'

const anyEdit = fc.record({
  pick: fc.nat(),
  agents: fc.constantFrom(2, 2, 2, 4),
  fields: fc.constantFrom<Partial<PlanTask>>(
    { title: ' Another  title ' },
    { title: 'A third' },
    { description: 'Words\r\n' },
    { size: 'L' },
    { writes: ['./c.ts', ''] },
    { reads: ['a'] },
    { dependsOn: [] },
  ),
})

it('gives after any edits what a fresh look at the plan gives', async () => {
  await fc.assert(
    fc.property(anyPlan, fc.array(anyEdit, { maxLength: 6 }), (first, edits) => {
      let draft = first
      for (const { pick, agents, fields } of edits) {
        draft = changeTask(draft, draft.tasks[pick % draft.tasks.length].id, fields)
        const plan = normalizePlan(draft)
        const assessed = assess(draft, agents)
        expect(assessed.plan).toEqual(plan)
        expect(assessed.score).toEqual(scorePlan(plan, agents))
        expect(outline(assessed.graph)).toEqual(outline(buildGraph(plan)))
      }
    }),
    { seed: 18, numRuns: 150 },
  )
})

const outline = (graph: ReturnType<typeof buildGraph>) => ({
  ...graph,
  byPriority: graph.byPriority.map(({ task }) => task),
  nodes: [...graph.nodes.values()].map((node) => ({
    ...node,
    dependencies: node.dependencies.map(({ task }) => task),
    dependents: node.dependents.map(({ task }) => task),
    dropped: node.dropped.map(({ task }) => task),
  })),
})

it('keeps the waves and the other tasks when only words change', () => {
  const draft = planOf(chain(3))
  const before = assess(draft, 4)
  const after = assess(changeTask(draft, 't0', { title: 'Reworded' }), 4)
  expect(after.graph.waves).toBe(before.graph.waves)
  expect(after.plan.tasks[1]).toBe(before.plan.tasks[1])
  expect(after.score.findings[0].message).toContain('Reworded')
})
