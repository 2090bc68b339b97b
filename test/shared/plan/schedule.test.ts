import { describe, expect, it } from 'vitest'
import { buildGraph } from '../../../src/shared/plan/graph.ts'
import { tasksToStart } from '../../../src/shared/plan/schedule.ts'
import { sharedFiles } from '../../../src/shared/plan/shared-files.ts'
import { simulate } from '../../../src/shared/plan/simulate.ts'
import { chain, planOf, task, times } from './plans.ts'

const graph = buildGraph(
  planOf([
    task('docs', { writes: ['README.md'] }),
    task('types', { writes: ['src/types.ts'] }),
    task('lint', { writes: ['src'] }),
    task('route', { reads: ['src/types.ts'], size: 'L' }),
    task('notes'),
  ]),
)

const starts = ({ done = [] as string[], holding = [] as string[], barred = '', freeSlots = 9 }) =>
  tasksToStart(graph, {
    done: new Set(done),
    holding: new Set(holding),
    mayStart: new Set([...graph.nodes.keys()].filter((id) => id !== barred)),
    freeSlots,
  })

describe('the scheduling function', () => {
  it('starts the longest remaining path first, and breaks ties in plan order', () => {
    expect(starts({})).toEqual(['types', 'docs', 'notes'])
    expect(starts({ freeSlots: 2 })).toEqual(['types', 'docs'])
    expect(starts({ freeSlots: 0 })).toEqual([])
  })

  it('keeps files held until their task has landed', () => {
    expect(starts({ holding: ['types'] })).toEqual(['docs', 'notes'])
    expect(starts({ done: ['types'] })).toEqual(['lint', 'docs', 'notes'])
    expect(starts({ done: ['types', 'lint'] })).toEqual(['route', 'docs', 'notes'])
  })

  it('passes over a task that may not start, without holding its files', () => {
    expect(starts({ barred: 'types' })).toEqual(['lint', 'docs', 'notes'])
  })
})

describe('waves', () => {
  it.each([
    ['src/db', 'src/db/a.ts', 2],
    ['src/db', 'src/dbx/a.ts', 1],
    ['src/**/*.ts', 'src/a.css', 2],
    ['src/a*.ts', 'src/b.ts', 2],
    ['*.md', 'src/a.ts', 2],
    ['a', './a', 2],
    ['app/[id]/page.tsx', 'app/[slug]/page.tsx', 1],
  ])('for writers of %s and %s number %i', (a, b, waves) => {
    const plan = planOf([task('a', { writes: [a] }), task('b', { writes: [b] })])
    expect(buildGraph(plan).waves).toHaveLength(waves)
  })

  it('order the writers of a file by dependency and then by plan order', () => {
    const writes = ['f']
    const shared = buildGraph(
      planOf([
        task('a', { writes, dependsOn: ['c'] }),
        task('b', { writes }),
        task('c', { writes }),
      ]),
    )
    expect(shared.waves).toEqual([['b'], ['c'], ['a']])
    expect(sharedFiles(shared).map(({ first, second }) => first.id + second.id)).toEqual([
      'bc',
      'ca',
    ])
  })

  it('are found for the longest chain that is allowed', () => {
    expect(buildGraph(planOf(chain(2000).reverse())).criticalPath).toHaveLength(2000)
  })
})

describe('a simulation', () => {
  it('counts only the time that is left', () => {
    const { time } = simulate(buildGraph(planOf(chain(4))), {
      agents: 4,
      duration: () => 60,
      done: new Set(['t0']),
      running: new Map([['t1', 45]]),
    })
    expect(time).toBe(15 + 60 + 60)
  })

  it('takes an overdue task as ending now, even with more running than there are agents', () => {
    const running = new Map([
      ['t0', 99],
      ['t1', 1],
    ])
    expect(
      simulate(buildGraph(planOf(times(3, (n) => task(`t${n}`)))), { agents: 1, running }).time,
    ).toBe(3)
  })

  it('waits for a whole wave when scheduling by waves', () => {
    const uneven = buildGraph(planOf([task('slow', { size: 'L' }), ...chain(2)]))
    expect(simulate(uneven, { agents: 4 }).time).toBe(4)
    expect(simulate(uneven, { agents: 4, scheduling: 'waves' }).time).toBe(6)
  })
})
