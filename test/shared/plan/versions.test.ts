import { describe, expect, it } from 'vitest'
import { comparePlans } from '../../../src/shared/plan/compare.ts'
import { planToMarkdown } from '../../../src/shared/plan/export.ts'
import { isBetter, shouldRefine } from '../../../src/shared/plan/refinement.ts'
import { scorePlan } from '../../../src/shared/plan/score.ts'
import { chain, planOf, task, times } from './plans.ts'

const requirements = [{ id: 'R1', text: 'Batches are atomic' }]
const scored = (tasks: ReturnType<typeof task>[]) => {
  const plan = planOf(tasks, { requirements })
  return { plan, score: scorePlan(plan) }
}
const flat = (length: number, covers = ['R1']) => times(length, (n) => task(`t${n}`, { covers }))

describe('an automatic refinement', () => {
  const current = scored(chain(4, { covers: ['R1'] }))

  it('is kept when it is faster, with up to a quarter more work', () => {
    expect(isBetter(scored(flat(5)), current)).toEqual({ better: true })
  })

  it.each([
    ['no higher', chain(4, { covers: ['R1'], size: 'S' })],
    ['no sooner', [...current.plan.tasks, task('padding')]],
    ['more than a quarter', flat(6)],
    ['no longer covers R1', flat(4, [])],
  ])('is discarded with the reason "%s"', (reason, tasks) => {
    expect(isBetter(scored(tasks), current)).toEqual({
      better: false,
      reason: expect.stringContaining(reason),
    })
  })

  it('is not tried on a small plan, or on that of a person', () => {
    expect(shouldRefine(planOf(chain(4)), { byPerson: false }).refine).toBe(true)
    expect(shouldRefine(planOf(chain(3)), { byPerson: false }).refine).toBe(false)
    expect(shouldRefine(planOf(chain(4)), { byPerson: true }).refine).toBe(false)
  })
})

describe('comparing versions', () => {
  const before = planOf(
    [
      task('a', { writes: ['a.ts'], size: 'L' }),
      task('b', { reads: ['a.ts'] }),
      task('c'),
      task('gone', { covers: ['R1'] }),
    ],
    { requirements },
  )

  it('shows a dependency that vanished with a read, and a size that shrank', () => {
    const after = planOf(
      [
        task('a', { writes: ['a.ts'], size: 'S' }),
        task('b'),
        task('c', { dependsOn: ['b'] }),
        task('new'),
      ],
      { requirements, decisions: ['Use zod'] },
    )
    expect(comparePlans(before, after)).toMatchObject({
      added: [{ id: 'new' }],
      removed: [{ task: { id: 'gone' }, wave: 0 }],
      moved: [
        { id: 'b', from: 1, to: 0 },
        { id: 'c', from: 0, to: 1 },
      ],
      changed: [
        { after: { id: 'a' }, fields: ['size'], shrunk: true },
        { after: { id: 'b' }, fields: ['reads'], shrunk: false },
      ],
      dependenciesAdded: [{ from: 'b', to: 'c' }],
      dependenciesRemoved: [{ from: 'a', to: 'b' }],
      coverageLost: requirements,
      fields: ['decisions'],
    })
  })

  it('finds nothing between a version and its copy', () => {
    expect(Object.values(comparePlans(before, structuredClone(before))).flat()).toEqual([])
  })
})

describe('Markdown', () => {
  it('lists tasks by wave and leaves out what is empty', () => {
    const plan = planOf(
      [task('b', { reads: ['a.ts'], acceptance: ['It works'] }), task('a', { writes: ['a.ts'] })],
      { title: 'Batches' },
    )
    expect(planToMarkdown(plan).split('\n\n')).toEqual([
      '# Batches',
      '## Wave 1',
      '### a',
      '- Id: `a`\n- Size: M\n- Writes: `a.ts`',
      '## Wave 2',
      '### b',
      '- Id: `b`\n- Size: M\n- Waits for: `a`\n- Reads: `a.ts`',
      'Acceptance:',
      '- It works\n',
    ])
  })
})
