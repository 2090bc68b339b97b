import * as fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import {
  addTask,
  changeTask,
  connect,
  cut,
  removeRequirement,
  removeTask,
} from '../../../src/renderer/plan/edits.ts'
import { allDependents, buildGraph } from '../../../src/shared/plan/graph.ts'
import type { Plan } from '../../../src/shared/plan/schema.ts'
import { validatePlan } from '../../../src/shared/plan/validate.ts'
import { anyPlan, chain, planOf, task } from '../../shared/plan/plans.ts'

const implied = planOf([
  task('a', { writes: ['a.ts'] }),
  task('b', { reads: ['./a.ts', 'other.ts', ''] }),
])

/** Every pair of tasks of which the second waits for the first, directly or not. */
const orderOf = (plan: Plan, without?: string) =>
  [...buildGraph(plan).nodes.values()]
    .flatMap((node) => [...allDependents(node)].map(({ id }) => [node.id, id]))
    .filter((pair) => !pair.includes(without!))
    .map((pair) => pair.join(' < '))
    .sort()

const linesOf = (plan: Plan) =>
  [...buildGraph(plan).nodes.values()].flatMap(({ id, dependencies }) =>
    dependencies.map((from) => [from.id, id] as const),
  )

const pick = <Item>(items: Item[], at: number) => items[at % items.length]!

const forAnyPlan = (check: (plan: Plan, at: number) => void) =>
  fc.assert(fc.property(anyPlan, fc.nat(), check), { seed: 15, numRuns: 400 })

describe('editing a plan', () => {
  it('refuses a dependency that would close a cycle, and names the way round', () => {
    expect(connect(planOf(chain(4)), 't3', 't0')).toEqual({
      refusal: 'That would close a cycle: “t3” already waits for “t0”, through “t2” and “t1”.',
    })
  })

  it('refuses one against an implied dependency too, which would otherwise be dropped', () => {
    expect(connect(implied, 'b', 'a')).toHaveProperty('refusal')
  })

  it('cuts an implied dependency by removing the read behind it', () => {
    const { plan, droppedReads } = cut(implied, 'a', 'b')
    expect(droppedReads).toEqual(['./a.ts'])
    expect(plan.tasks[1]?.reads).toEqual(['other.ts', ''])
  })

  it('keeps the order around a task that is removed', () => {
    expect(buildGraph(removeTask(planOf(chain(3)), 't1')).waves).toEqual([['t0'], ['t2']])
  })

  it('keeps an order that reads implied, on either side of a removed task', () => {
    const plan = planOf([
      task('a', { writes: ['a.ts'] }),
      task('b', { reads: ['a.ts', ''], writes: ['b.ts'] }),
      task('c', { reads: ['b.ts'] }),
      task('d', { reads: ['a.ts'], dependsOn: ['b'] }),
      task('apart', { writes: ['apart.ts'] }),
    ])
    expect(removeTask(plan, 'b').tasks.map(({ dependsOn }) => dependsOn)).toEqual([
      [],
      ['a'],
      [],
      [],
    ])
  })

  it('leaves the other tasks in exactly their order, whichever is removed', async () => {
    await forAnyPlan((plan, at) => {
      const { id } = pick(plan.tasks, at)
      const rest = removeTask(plan, id)
      expect(orderOf(rest)).toEqual(orderOf(plan, id))
      expect(validatePlan(rest).filter(({ kind }) => kind !== 'empty')).toEqual([])
    })
  })

  it('cuts one dependency and no other, even when one read implied several', async () => {
    await forAnyPlan((plan, at) => {
      const lines = linesOf(plan)
      fc.pre(lines.length > 0)
      const line = pick(lines, at)
      const left = linesOf(cut(plan, ...line).plan)
      expect(left).not.toContainEqual(line)
      expect(left).toEqual(expect.arrayContaining(lines.filter((other) => other !== line)))
    })
  })

  it('keeps the order when a task is removed and the only one that waited for it takes its files', async () => {
    await forAnyPlan((plan, at) => {
      const nodes = [...buildGraph(plan).nodes.values()]
      const mergeable = nodes.filter(({ dependents }) => dependents.length === 1)
      // Tasks that read each other's files have no order of their own to keep.
      fc.pre(mergeable.length > 0 && nodes.every(({ dropped }) => dropped.length === 0))
      const { task: gone, dependents } = pick(mergeable, at)
      const { id, writes } = dependents[0]!.task
      const merged = changeTask(removeTask(plan, gone.id), id, {
        writes: [...writes, ...gone.writes],
      })
      expect(orderOf(merged)).toEqual(orderOf(plan, gone.id))
    })
  })

  it('keeps the order when the files of a task are split off into one that follows it', async () => {
    await forAnyPlan((plan, at) => {
      const { id, writes } = pick(plan.tasks, at)
      fc.pre([...buildGraph(plan).nodes.values()].every(({ dropped }) => dropped.length === 0))
      const followed = connect(addTask(plan, 'half'), id, 'half') as { plan: Plan }
      const split = changeTask(changeTask(followed.plan, 'half', { writes }), id, { writes: [] })
      expect(orderOf(split, 'half')).toEqual(orderOf(plan))
    })
  })

  it('stays valid when a covered requirement is removed', () => {
    const requirements = ['R1', 'R2'].map((id) => ({ id, text: id }))
    const plan = removeRequirement(
      planOf([task('a', { covers: ['R1', 'R2'] })], { requirements }),
      'R1',
    )
    expect(plan.tasks[0]?.covers).toEqual(['R2'])
    expect(validatePlan(plan)).toEqual([])
  })
})
