import { describe, expect, it } from 'vitest'
import { answersTo, changedConstraints, numberedAnswers } from '../../../src/main/cli/feedback.ts'
import { answersOf, withAnswers, withoutReplacedAnswers } from '../../../src/shared/plan/answers.ts'
import { followTasks, strayConstraints } from '../../../src/shared/plan/task-constraints.ts'
import { planOf, task } from './plans.ts'

const question = 'How large may a batch be?'
const asking = (...questions) => planOf([task('a'), task('b')], { questions })
const advice = (text, taskId = null) => ({ text, protect: [], taskId })

describe('an answer', () => {
  const before = asking({ text: question, assumed: '50', answered: true })
  const answers = answersOf(before, [{ question, answer: '500' }])
  const settled = { text: question, assumed: '500', answered: true }

  it.each([
    ['ignores it', [{ text: question, assumed: '50' }]],
    ['drops the question', []],
    ['rewords the question', [{ text: 'How large may one batch be?', assumed: '500' }]],
  ])('is in the plan once when the planner %s', (_, questions) => {
    expect(withAnswers(asking(...questions), answers, before).questions).toEqual([settled])
  })

  it('leaves another question alone, and cannot be claimed by the planner', () => {
    const other = { text: 'How many rows has a page?', assumed: '500' }
    const drafted = asking({ ...other, answered: true })
    expect(withAnswers(drafted, answers, before).questions).toEqual([other, settled])
  })

  it('replaces those that 0.1.0 stored as constraints', () => {
    const stored = ['50', '500'].map((to) => advice(`The answer to “${question}” is: ${to}`))
    const all = [...stored, advice('Use tabs')]
    expect(withoutReplacedAnswers(all, [])).toEqual(all.slice(1))
    expect(withoutReplacedAnswers(all, answers)).toEqual(all.slice(2))
  })
})

describe('a constraint on a task', () => {
  const made = (sketch) =>
    planOf(
      sketch.split(', ').map((one) => {
        const [id, title, file] = one.split(' ')
        return task(id, { title, writes: [file] })
      }),
    )

  it.each([
    ['keeps only its id', 'a Other other.ts, b Route route.ts', 'a'],
    ['keeps only its title', 'x Store other.ts, b Route route.ts', 'x'],
    ['keeps only its files', 'x Other store.ts, b Route route.ts', 'x'],
    ['swaps ids with another', 'b Store store.ts, a Route route.ts', 'b'],
    ['is split', 'x Read store.ts, y Write store.ts, b Route route.ts', null],
    ['is merged into another', 'b Route store.ts', null],
    ['leaves its id to another', 'a Route route.ts', null],
  ])('follows it, or is stray, when the task %s', (_, sketch, expected) => {
    const to = made(sketch)
    const followed = followTasks(
      [advice('Use tabs', 'a')],
      made('a Store store.ts, b Route route.ts'),
      to,
    )
    expect(strayConstraints(followed, to).length > 0 ? null : followed[0].taskId).toBe(expected)
  })

  it('finds its task again in the version that had it', () => {
    const [first, second] = [made('a Store store.ts, b Route route.ts'), made('a Route route.ts')]
    const stray = followTasks([advice('Use tabs', 'a')], first, second)
    expect(followTasks(stray, second, first)).toEqual([advice('Use tabs', 'a')])
  })

  it('stays with a task that has landed', () => {
    const [constraints, to] = [[advice('Use tabs', 'a')], made('x More store.ts')]
    expect(followTasks(constraints, made('a Store store.ts'), to, ['a'])).toEqual(constraints)
    expect(strayConstraints(constraints, to, ['a'])).toEqual([])
  })
})

describe('on the command line', () => {
  const plan = asking({ text: question, assumed: '100' })

  it('answers a question by its number', () => {
    expect(answersTo(plan, numberedAnswers('1 = n=500'))).toEqual([{ question, answer: 'n=500' }])
    expect(() => answersTo(plan, numberedAnswers('2=500'))).toThrow('the plan has 1 question.')
    expect(() => numberedAnswers('1= ')).toThrow('the number of a question')
  })

  it('resolves anew a constraint that protected nothing, when it is said again', () => {
    const text = 'do not touch store.js'
    const again = (protect) =>
      changedConstraints(
        [{ ...advice(text), protect }],
        plan,
        { roots: [], files: ['db/store.js'] },
        [text],
        {},
      )
    expect(again(['store.js'])).toMatchObject([{ protect: ['db/store.js'] }])
    expect(again(['db/**'])).toMatchObject([{ protect: ['db/**'] }])
  })

  it('adds, moves and drops constraints', () => {
    const earlier = [advice('One', 'gone'), advice('Two')]
    const change = (texts, options) =>
      changedConstraints(earlier, plan, { roots: [], files: [] }, texts, options)
    expect(change(['be', 'brief'], { task: 'b', move: 1, drop: 2 })).toEqual([
      advice('One', 'b'),
      advice('be brief', 'b'),
    ])
    expect(change(['Two'], { move: 1 })).toEqual([advice('One'), advice('Two')])
    expect(() => change([], { drop: 3 })).toThrow('There is no constraint 3')
    expect(() => change(['x'], { task: 'z' })).toThrow('no task "z"')
  })
})
