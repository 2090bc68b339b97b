import { describe, expect, it } from 'vitest'
import { connect, cut, removeRequirement, removeTask } from '../../../src/renderer/plan/edits.ts'
import { buildGraph } from '../../../src/shared/plan/graph.ts'
import { validatePlan } from '../../../src/shared/plan/validate.ts'
import { chain, planOf, task } from '../../shared/plan/plans.ts'

const implied = planOf([
  task('a', { writes: ['a.ts'] }),
  task('b', { reads: ['./a.ts', 'other.ts', ''] }),
])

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
