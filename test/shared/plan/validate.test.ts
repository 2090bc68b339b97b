import { describe, expect, it } from 'vitest'
import { constraintAmong } from '../../support/constraint.ts'
import { normalizePlan } from '../../../src/shared/plan/normalize.ts'
import { validatePlan, whyInvalid, type PlanRules } from '../../../src/shared/plan/validate.ts'
import { chain, planOf, task } from './plans.ts'

const errors = (tasks: ReturnType<typeof task>[], rules?: PlanRules) =>
  validatePlan(normalizePlan(planOf(tasks)), rules)

describe('normalising', () => {
  it('gives each path one spelling', () => {
    const writes = ['a', './a', ' a/ ', 'b\\c.ts', 'b//x/../c.ts', 'e\u0301.md', 'é.md', ' ']
    expect(normalizePlan(planOf([task('t', { writes })])).tasks[0]?.writes).toEqual([
      'a',
      'b/c.ts',
      'é.md',
    ])
  })
})

describe('validation', () => {
  it('names the tasks of a cycle, and not those that only wait for it', () => {
    const tasks = [
      task('x', { dependsOn: ['a'] }),
      task('a', { dependsOn: ['b'] }),
      task('b', { dependsOn: ['a'] }),
    ]
    expect(errors(tasks)).toEqual([
      { kind: 'cycle', taskIds: ['a', 'b'], message: expect.stringContaining('a → b → a') },
    ])
  })

  it.each([
    ['cycle', { dependsOn: ['t'] }],
    ['unknown-id', { dependsOn: ['typo'] }],
    ['incomplete', { title: ' ' }],
    ['agent', { agent: 'gemini' }],
    ['agent', { agent: 'claude:' }],
    ['agent', { agent: 'claude:--flag' }],
    ...['../x', 'a/../../x', '/etc/x', 'C:\\x', '~/x', '\\\\host\\x', '.git/config'].map(
      (path) => ['outside-repository', { writes: [path] }] as [string, object],
    ),
    ['outside-repository', { reads: ['../x'] }],
  ])('reports %s for %j', (kind, fields) => {
    expect(errors([task('t', fields)])).toEqual([
      { kind, taskIds: ['t'], message: expect.stringContaining('"t"') },
    ])
  })

  it('accepts agents with models, and names that only look like they are outside', () => {
    const tasks = [
      task('a', { agent: 'codex', writes: ['.github/ci.yml', '.gitignore', '..dots', '~notes'] }),
      task('б', { agent: 'claude:opus[1m]' }),
    ]
    expect(errors(tasks)).toEqual([])
  })

  it('refuses repeated ids, and those of tasks that have landed', () => {
    expect(errors([task('a'), task('a '), task('b')], { takenIds: ['b'] })).toMatchObject([
      { kind: 'repeated-id', taskIds: ['a'] },
      { kind: 'repeated-id', taskIds: ['b'] },
    ])
  })

  it('refuses a requirement that the plan does not list', () => {
    const plan = planOf([task('t', { covers: ['R2'] })], { requirements: [{ id: 'R1', text: '' }] })
    expect(validatePlan(plan)).toMatchObject([{ kind: 'unknown-id', taskIds: ['t'] }])
  })

  it('takes from 1 to 2,000 tasks', () => {
    expect(errors([])).toMatchObject([{ kind: 'empty' }])
    expect(errors(chain(2000).reverse())).toEqual([])
    expect(errors(chain(2001))).toMatchObject([
      { message: expect.stringContaining('limit is 2,000') },
    ])
  })

  it.each([
    ['src/db/**', 'src/db/a.ts', true],
    ['src/db/**', 'SRC/DB/a.ts', true],
    ['src/db/**', 'src/db', true],
    ['src/db/**', 'src', true],
    ['src/db/**', 'src/**/*.ts', true],
    ['src/db/**', 'src/*.ts', false],
    ['src/db/**', 'src/dbx.ts', false],
    ['package.json', '*.json', true],
    ['**/*.sql', 'db/1.sql', true],
    ['**/*.sql', 'src/a.ts', false],
  ])('with %s protected, refusing %s is %s', (glob, entry, refused) => {
    const found = errors([task('t', { writes: [entry], reads: [glob] })], { protect: [glob] })
    expect(found.map(({ kind }) => kind)).toEqual(refused ? ['protected'] : [])
  })

  it('holds only its own task to a constraint on one task', () => {
    const tasks = [task('a', { writes: ['x.ts'] }), task('b', { writes: ['x.ts'] })]
    const constraints = [{ ...constraintAmong('do not touch x.ts', 'x.ts'), taskId: 'b' }]
    expect(errors(tasks, { constraints })).toMatchObject([{ kind: 'protected', taskIds: ['b'] }])
  })
})

it('says why a plan cannot run, and how many other reasons there are', () => {
  const found = errors([task('a', { dependsOn: ['x', 'y'] })])
  expect(whyInvalid(found)).toBe(
    'The plan cannot run. Task "a" depends on "x", which is not in the plan. It has 1 other problem.',
  )
})
