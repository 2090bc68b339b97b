import { expect, it } from 'vitest'
import type { Rule } from '../../src/main/scripted/scenario.ts'
import { limit } from '../capacity/limits-support.ts'
import { forTask, gate, planOf, setUpApp, statuses, write } from '../support/app.ts'
import { createRepository } from '../support/repository.ts'
import { judged, reviewsOf } from '../support/review.ts'

const closing: Rule = {
  match: { heading: '# Closing report' },
  turns: [{ end: { answer: { requirements: [] } } }],
}
const settings = { verify: 'review', repairBudget: 0 } as const
const setUp = (rules: Rule[], more = {}) => setUpApp({ rules: [closing, ...rules], ...more })
const story = (calls: { provider: string; prompt: string; resumed: boolean }[]) =>
  calls.map(
    ({ provider, prompt, resumed }) =>
      `${provider} ${prompt.split(' ')[1]}${resumed ? ' resumed' : ''}`,
  )

it("has the other CLI review beside the checks, and sends what is unmet to the author's own session", async () => {
  const checks = gate()
  const world = await setUp([
    reviewsOf('a', judged(['met', 'unmet']), judged(['met', 'met'])),
    forTask('a', { steps: [write('a.txt'), write('scratch')], end: { done: 'Trust me.' } }, [
      write('a.txt', 'both\n'),
      { delete: 'scratch' },
    ]),
  ])
  const task = {
    id: 'a',
    acceptance: ['It adds.', 'It subtracts.'],
    writes: ['a.txt', 'README.md'],
  }
  const run = await world.start(planOf(task), {
    checks: [`test ! -e a.txt || { ${checks.shell}; }`],
    settings,
  })
  await expect.poll(() => world.calls('a')).toHaveLength(2)
  checks.open()

  const { status, tasks } = await run.settled()
  expect(status).toBe('done')
  const calls = world.calls('a')
  expect(story(calls)).toEqual([
    'claude Task',
    'codex Review',
    'claude Repair resumed',
    'codex Review',
  ])
  expect(calls[2]?.session).toBe(calls[0]?.session)
  expect(calls[1]?.readOnly).toBe(true)
  expect(calls[1]?.prompt).toMatch(
    /2\. It subtracts\.[^]*not declare:\n- `scratch`[^]*never touched them:\n- `README.md`[^]*\+a\.txt/,
  )
  expect(calls[1]?.prompt).not.toContain('Trust me.')
  expect(calls[2]?.prompt).toContain('Not met: It subtracts. (Found unmet.)')
  expect(calls[3]?.prompt).toMatch(/Since the last review[^]*-a\.txt\n\+both/)
  expect(tasks[0]?.evidence).toMatchObject({
    reviewer: 'codex',
    untouched: ['README.md'],
    criteria: [
      { verdict: 'met' },
      { verdict: 'met', places: [{ path: 'a.txt', line: 1, quote: 'both' }] },
    ],
  })
  expect(world.worktrees()).toEqual([])
})

it('holds what is open after two rounds, what the agent calls unfinished, and a test that the reviewer objects to', async () => {
  const defects = [{ path: 'stub.txt', line: 1, text: 'For 1 it gives 0.' }]
  const changedTests = [{ path: './sum.test.js', justified: false, note: 'It takes any sum.' }]
  const world = await setUp(
    [
      reviewsOf('stub', judged(['met'], { defects })),
      reviewsOf('loose', judged(['met'], { changedTests }, 'sum.test.js')),
      reviewsOf('*', judged(['met'])),
      forTask('stub', [{ append: 'stub.txt', content: 'more\n' }]),
      forTask('half', {
        steps: [write('half.txt')],
        end: { done: 'Done. <unfinished>The README.</unfinished>' },
      }),
      forTask('loose', [write('sum.test.js', 'toBeDefined()\n')]),
    ],
    { repo: createRepository({ 'sum.test.js': 'toBe(3)\n' }) },
  )
  const run = await world.start(planOf('stub', 'half', { id: 'loose', writes: ['sum.test.js'] }), {
    settings,
  })

  const held = await run.settled()
  expect(held.head).toBe(held.base.commit)
  expect(held.tasks.map(({ hold }) => hold)).toMatchObject([
    { kind: 'unmet', items: ['stub.txt:1: For 1 it gives 0.'] },
    { kind: 'unfinished', items: ['The README.'] },
    { kind: 'weakened', items: [expect.stringContaining('It takes any sum.')] },
  ])
  expect(world.calls('stub')).toHaveLength(6)

  await world.restart()
  for (const id of ['stub', 'half']) await world.app.call('task.accept', run.at(id))
  await world.app.call('task.skip', run.at('loose'))
  const { tasks } = await run.settled()
  expect(tasks.map(({ status, evidence }) => [status, evidence.accepted])).toEqual([
    ['landed', ['stub.txt:1: For 1 it gives 0.']],
    ['landed', ['The README.']],
    ['skipped', []],
  ])
  expect(world.calls('stub')).toHaveLength(6)
})

it('counts no verdict whose line does not exist, and calls no task reviewed whose reviewer gave no answer', async () => {
  const world = await setUp([
    reviewsOf('invented', judged(['met'], {}, 'nowhere.ts')),
    reviewsOf('mute', { end: { answer: { fine: true } } }),
  ])
  const run = await world.start(planOf('invented', 'mute'), { settings })

  expect((await run.settled()).tasks.map(({ evidence }) => evidence)).toMatchObject([
    { reviewer: 'codex', criteria: [{ text: 'Task invented', verdict: 'unverified', places: [] }] },
    {
      reviewer: null,
      reviewFailure: expect.stringContaining('shape of a review'),
      criteria: [{ verdict: 'unverified' }],
    },
  ])
  expect(story(world.calls('mute'))).toEqual(['claude Task', 'codex Review', 'codex Review'])
})

it("moves a review to the author's CLI at a limit, and pays for it once through a restart", async () => {
  const reading = gate()
  const world = await setUp([
    reviewsOf(
      'a',
      { end: limit({ lasting: true }) },
      { ...judged(['met']), steps: [reading.step] },
    ),
  ])
  const run = await world.start(planOf('a'), { settings: { ...settings, agents: 1 } })
  await expect.poll(() => world.calls('a')).toHaveLength(3)
  await world.restart()
  reading.open()

  const { tasks } = await run.settled()
  expect(tasks).toMatchObject([{ status: 'landed', evidence: { reviewer: 'claude' } }])
  expect(story(world.calls('a'))).toEqual(['claude Task', 'codex Review', 'claude Review'])
})

it('waits at the limit of a reviewer that was named, and stops a review for a pause', async () => {
  const world = await setUp([
    reviewsOf(
      'a',
      { end: limit() },
      { steps: [{ say: 'Reading.' }, gate().step] },
      judged(['met']),
    ),
  ])
  const run = await world.start(planOf('a'), { settings: { ...settings, reviewer: 'codex' } })
  expect(statuses(await run.until(({ status }) => status === 'limited'))).toEqual({ a: 'limited' })
  await run.do('run.resume')
  await expect.poll(() => world.calls('a')).toHaveLength(3)
  await run.do('run.pause')
  expect(await run.settled()).toMatchObject({ status: 'paused', agentsBusy: 0 })
  await run.do('run.resume')

  expect((await run.settled()).status).toBe('done')
  const [, first, ...later] = world.calls('a')
  expect(later).toMatchObject(Array(2).fill({ provider: 'codex', session: first?.session }))
})

it('tells the agent once that its test shows nothing, and holds a changed expectation when nobody reviews', async () => {
  const script = (name: string, wanted: string) =>
    write(`${name}.test.js`, `grep -q ${wanted} ${name}.txt\n`)
  const world = await setUpApp({
    repo: createRepository({ 'old.txt': 'one\n', 'old.test.js': 'grep -q one old.txt\n' }),
    rules: [
      forTask('shown', [write('shown.txt'), script('shown', 'shown')]),
      forTask('stub', [write('stub.txt'), write('stub.test.js', 'true\n')], []),
      forTask('old', [write('old.txt', 'two\n'), script('old', 'two')]),
    ],
  })
  const tasks = ['shown', 'stub', 'old'].map((id) => ({
    id,
    writes: [`${id}.txt`, `${id}.test.js`],
  }))
  const run = await world.start(planOf(...tasks), {
    commands: { testCommand: 'cat {files} | sh -e' },
    settings: { ...settings, verify: 'tests' },
  })

  expect((await run.settled()).tasks).toMatchObject([
    { status: 'landed', evidence: { tests: 'proven', reviewer: null } },
    { status: 'landed', evidence: { tests: 'unproven' } },
    { hold: { kind: 'weakened', items: [expect.stringContaining('old.test.js')] } },
  ])
  expect(story(world.calls()).toSorted()).toEqual([
    'claude Repair resumed',
    'claude Task',
    'claude Task',
    'claude Task',
  ])
})

it('loses no objection: not to praise of the same file, to a full path, or to a later review that fails', async () => {
  const objection = { justified: false, note: 'It takes any sum.' }
  const saying = (...changedTests: object[]) => judged(['met'], { changedTests }, 'README.md')
  const world = await setUp([
    reviewsOf(
      'both',
      saying(
        { path: 'both.txt', justified: true, note: 'The first case is right.' },
        { path: 'both.txt', ...objection },
      ),
    ),
    reviewsOf('full', saying({ path: 'C:\\data\\worktrees\\3\\full.txt', ...objection })),
    reviewsOf('mute', judged(['unmet']), { end: { answer: { fine: true } } }),
    forTask('mute', [{ append: 'mute.txt', content: 'more\n' }]),
  ])
  const run = await world.start(planOf('both', 'full', 'mute'), { settings })

  expect((await run.settled()).tasks.map(({ hold }) => hold)).toMatchObject([
    { kind: 'weakened', items: [expect.stringContaining('both.txt: It takes any sum.')] },
    { kind: 'weakened', items: [expect.stringContaining('of full.txt: It takes any sum.')] },
    { kind: 'unmet', items: ['Not met: Task mute (Found unmet.)'] },
  ])
  await world.app.call('task.accept', run.at('mute'))
  expect(statuses(await run.settled()).mute).toBe('landed')
})

it('takes an acceptance for what the hold listed, and for no other file', async () => {
  const about = (path: string, justified: boolean, note: string) => ({ path, justified, note })
  const world = await setUp([
    reviewsOf(
      'a',
      judged(['met'], { changedTests: [about('a.txt', false, 'Loose.')] }),
      judged(['met'], {
        changedTests: [about('a.txt', false, 'Too loose.'), about('b.txt', false, 'Empty.')],
      }),
    ),
    forTask('a', [write('a.txt'), write('b.txt')], [write('mended.txt')]),
  ])
  const run = await world.start(planOf('a'), {
    checks: ['test ! -e a.txt || test -e mended.txt'],
    commands: { quickChecks: ['true'] },
    settings: { ...settings, repairBudget: 1 },
  })
  const holdOf = async () => (await run.settled()).tasks[0]?.hold?.items
  expect(await holdOf()).toEqual(['The reviewer objects to the change of a.txt: Loose.'])
  await world.app.call('task.accept', run.at('a'))
  expect(await holdOf()).toEqual(['The reviewer objects to the change of b.txt: Empty.'])
})

it('holds what the agent calls unfinished before a repair can make it forget', async () => {
  const large = { run: 'dd if=/dev/null of=big bs=1048576 seek=51' }
  const world = await setUp([
    forTask(
      'a',
      {
        steps: [write('a.txt'), large, { denied: 'touch b.txt' }],
        end: { done: '<unfinished>The README.</unfinished>' },
      },
      [{ delete: 'big' }],
    ),
  ])
  const run = await world.start(planOf({ id: 'a', writes: ['a.txt', 'b.txt'] }))

  expect((await run.settled()).tasks).toMatchObject([
    { hold: { kind: 'unfinished', items: ['The README.'] } },
  ])
  await world.app.call('task.accept', run.at('a'))
  expect((await run.settled()).tasks[0]?.hold?.text).toContain('has not written `b.txt`')
  expect(world.calls('a')).toHaveLength(1)
})
