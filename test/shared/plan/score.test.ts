import { describe, expect, it } from 'vitest'
import { scorePlan } from '../../../src/shared/plan/score.ts'
import { chain, planOf, task, times } from './plans.ts'

const fan = (size: 'S' | 'M') => [
  task('first', { size }),
  ...times(4, (n) => task(`m${n}`, { dependsOn: ['first'] })),
  task('last', { size, dependsOn: times(4, (n) => `m${n}`) }),
]
const independent = (length: number) => times(length, (n) => task(`t${n}`))
const oneFile = times(10, (n) => task(`t${n}`, { writes: ['src/index.ts'] }))

describe('the score', () => {
  it.each([
    ['a chain of 4', chain(4), 0],
    [
      'a chain that only its reads give away',
      times(4, (n) => task(`t${n}`, { writes: [`f${n}`], reads: [`f${n - 1}`] })),
      0,
    ],
    ['a chain split into 8 small tasks', chain(8, { size: 'S' }), 0],
    ['10 tasks that write one file', oneFile, 0],
    ['1 M, then 4 M, then 1 M', fan('M'), 67],
    ['1 S, then 4 M, then 1 S', fan('S'), 80],
    ['5 independent tasks', independent(5), 80],
    ['3 independent tasks', independent(3), 100],
    ['a single task', independent(1), 100],
  ])('of %s is as documented', (_, tasks, score) => {
    expect(scorePlan(planOf(tasks)).parallelizationScore).toBe(score)
  })

  it('is 100 for any plan with one agent', () => {
    expect(scorePlan(planOf(chain(4)), 1)).toMatchObject({
      parallelizationScore: 100,
      findings: [],
    })
  })

  it('charges idle slots first and dependencies for the rest', () => {
    const score = scorePlan(planOf(fan('M')))
    expect(score).toMatchObject({
      work: 12,
      time: 6,
      ideal: 3,
      criticalPath: ['first', 'm0', 'last'],
    })
    expect(score.findings).toMatchObject([
      {
        kind: 'dependencies',
        points: 22,
        message: '“first”, “m0” and “last” must run one after another. 5 tasks wait for “first”.',
      },
      { kind: 'idle-slots', points: 11 },
    ])
  })

  it.each([
    ['last', [task('first', { size: 'S' }), ...fan('M').slice(1)]],
    ['first', [task('first', { size: 'S' }), ...fan('M').slice(1, -1)]],
    ['t4', independent(5)],
  ])('says that agents idle for %s when they do', (id, tasks) => {
    const { findings } = scorePlan(planOf(tasks))
    expect(findings.find(({ kind }) => kind === 'idle-slots')).toMatchObject({
      message: expect.stringContaining(`idle while “${id}” finishes`),
      taskIds: [id],
    })
  })

  it('names the file that tasks waited for, and not one that cost nothing', () => {
    const { findings } = scorePlan(
      planOf([
        task('route', { writes: ['src/index.ts'], size: 'L' }),
        task('cli', { writes: ['src/index.ts'], size: 'L' }),
        task('a', { writes: ['README.md'], size: 'S' }),
        task('b', { writes: ['README.md'], size: 'S', dependsOn: ['a'] }),
      ]),
    )
    expect(findings).toEqual([
      {
        kind: 'shared-files',
        points: 67,
        message: '“route” and “cli” both write `src/index.ts`, so they take turns.',
        taskIds: ['route', 'cli'],
      },
    ])
  })

  it('drops an implied dependency that would close a cycle, with a finding', () => {
    const score = scorePlan(
      planOf([
        task('a', { writes: ['a.ts'], reads: ['b.ts'] }),
        task('b', { writes: ['b.ts'], reads: ['a.ts'] }),
      ]),
    )
    expect(score.waves).toEqual([['a'], ['b']])
    expect(score.findings.at(-1)).toMatchObject({
      kind: 'dropped-dependency',
      points: 0,
      taskIds: ['a', 'b'],
    })
  })
})
