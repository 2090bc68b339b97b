import { expect, it } from 'vitest'
import type { RunView } from '../../src/shared/views/run.ts'
import { forTask, gate, planOf, setUpApp, write } from '../support/app.ts'
import { createRepository, type TestRepository } from '../support/repository.ts'

const labels = ({ tasks }: RunView) => Object.fromEntries(tasks.map(({ id, label }) => [id, label]))
const testOf = (...names: string[]) => names.map((name) => `it('${name}', () => {})\n`).join('')

function onBranch(repo: TestRepository, branch: string, change: () => unknown): void {
  repo.git('switch', '--quiet', branch)
  change()
  repo.git('switch', '--quiet', 'main')
}

it('reverts a task with what depends on it, calls no agent, and does both again after a note', async () => {
  const { repo, ...world } = await setUpApp({
    rules: [
      forTask('a', [write('a.txt'), write('a.test.js', testOf('a'))], [write('a.txt', 'right')]),
    ],
  })
  const run = await world.start(planOf('a', 'b:a', 'c'), { checks: ['test -e README.md'] })
  const { head, branch } = await run.settled()
  await expect(run.do('task.undo', { taskId: 'z' })).rejects.toThrow('no task "z"')
  expect(await run.do('task.undoPreview', { taskId: 'a' })).toMatchObject({
    reverts: [{ id: 'a', files: ['a.test.js', 'a.txt'] }, { id: 'b' }],
    conflicts: [],
  })

  await run.do('task.undo', { taskId: 'a' })
  await expect(run.do('task.undo', { taskId: 'c' })).rejects.toThrow('Another undo')
  const undone = await run.settled()
  expect(labels(undone)).toEqual({ a: 'undone', b: 'undone', c: 'landed', 'undo-1': 'landed' })
  expect([undone.status, undone.headline]).toEqual(['partial', '1 of 3 landed, 2 undone'])
  expect([await run.files(), repo.git('rev-parse', `${branch}^`)]).toEqual([
    ['README.md', 'c.txt'],
    head,
  ])
  expect(world.calls()).toHaveLength(3)
  expect((await run.do('report.get')).requirements).toMatchObject([
    { verdict: 'unmet', note: '“Task a” was undone.' },
  ])
  expect((await run.do('run.message')).squash).not.toMatch(/Task [ab]/)
  await expect(run.do('task.undo', { taskId: 'a' })).rejects.toThrow('undone already')
  await expect(run.do('task.retry', { taskId: 'b' })).rejects.toThrow('Retry that task first')

  await run.do('task.retry', { taskId: 'a', note: 'Get it right.' })
  expect(await run.settled()).toMatchObject({ status: 'done', headline: '3 tasks landed' })
  expect(await run.files()).toEqual(['README.md', 'a.txt', 'b.txt', 'c.txt'])
  const prompt = world.calls('a')[1]?.prompt
  expect(prompt).toMatch(/The conductor undid it[^]*Get it right/)
  expect(prompt).not.toContain('Another session began')
  expect((await run.do('diff.branch')).commits).toEqual([])
})

it('has an agent resolve a conflict, and takes the removal of its own test for no weakening', async () => {
  const world = await setUpApp({
    repo: createRepository({ 'all.test.js': testOf('old') }),
    rules: [
      forTask('a', [write('all.test.js', testOf('old', 'a'))]),
      forTask('c', [write('all.test.js', testOf('old', 'a', 'c'))]),
      forTask('undo-1', [write('all.test.js', testOf('old', 'c'))]),
    ],
  })
  const writes = ['all.test.js']
  const run = await world.start(planOf({ id: 'a', writes }, 'b', { id: 'c:b', writes }), {
    settings: { scheduling: 'waves', verify: 'tests' },
  })
  await run.settled()
  expect((await run.do('task.undoPreview', { taskId: 'a' })).conflicts).toEqual(['all.test.js'])
  await run.do('task.undo', { taskId: 'a' })
  expect(labels(await run.settled())).toMatchObject({
    a: 'undone',
    c: 'landed',
    'undo-1': 'landed',
  })
  expect(await run.show('all.test.js')).toBe(testOf('old', 'c').trim())
})

it('stops a task that builds on what is undone, which goes on if the undo is given up', async () => {
  const working = gate()
  const world = await setUpApp({
    rules: [forTask('b', [working.step, write('b.txt')], [write('b.txt')])],
  })
  const run = await world.start(planOf('a', 'b:a'), {
    settings: { scheduling: 'waves' },
  })
  await expect.poll(() => world.calls('b')).toHaveLength(1)
  expect((await run.do('task.undoPreview', { taskId: 'a' })).holds).toMatchObject([{ id: 'b' }])
  await run.do('run.pause')
  await run.do('task.undo', { taskId: 'a' })
  expect((await run.task('b'))?.why).toBe('It needs “Task a”, which is being undone.')
  await expect(run.do('run.replan')).rejects.toThrow('An undo has not landed')
  await run.do('task.skip', { taskId: 'undo-1' })
  working.open()
  await run.do('run.resume')
  expect(await run.settled()).toMatchObject({ status: 'done', headline: '2 tasks landed' })
  // It would take out a, and leave b, which has been built on a since.
  await expect(run.do('task.retry', { taskId: 'undo-1' })).rejects.toThrow('undo a again')
})

it('undoes at the token ceiling, and pauses again for the next call', async () => {
  const world = await setUpApp({
    rules: [forTask('a', { tokens: { input: 0, output: 20 }, steps: [write('a.txt')] })],
  })
  const plan = planOf('a', { id: 'b', writes: ['a.txt'] })
  const run = await world.start(plan, { settings: { maxTokens: 10, agents: 1 } })
  expect(labels(await run.settled())).toMatchObject({ a: 'landed' })
  await run.do('task.undo', { taskId: 'a' })
  const after = await run.settled()
  expect(labels(after)).toMatchObject({ a: 'undone', 'undo-1': 'landed' })
  expect([after.status, after.atCeiling, world.calls().length]).toEqual(['paused', true, 1])
})

it('undoes in a run that a failure has halted', async () => {
  const world = await setUpApp({ rules: [forTask('b', [write('bad.txt')])] })
  const run = await world.start(planOf('a', 'b:a', 'c:b'), {
    checks: ['test ! -e bad.txt'],
    settings: { repairBudget: 0, waveRetryLimit: 0, failurePolicy: 'halt' },
  })
  await run.settled()
  await run.do('task.undo', { taskId: 'a' })
  expect(labels(await run.settled())).toMatchObject({ a: 'undone', 'undo-1': 'landed' })
  expect(await run.files()).toEqual(['README.md'])
})

it('follows reverts and resets that are made by hand', async () => {
  const { repo, ...world } = await setUpApp({ rules: [forTask('b', [write('a.txt', 'b')])] })
  const run = await world.start(planOf('a', 'b:a', 'c:b'))
  const { branch, head, base } = await run.settled()
  const after = async (change: () => unknown) => {
    onBranch(repo, branch, change)
    return Object.values(labels(await run.get())).join(' ')
  }
  const reset = (to: string) => () => repo.git('reset', '--hard', '--quiet', to)

  expect(await after(() => repo.commit({ 'c.txt': 'edited' }))).toBe('landed landed landed')
  expect(await after(reset(`${head}~2`))).toBe('landed undone undone')
  expect(await after(reset(base.commit))).toBe('undone undone undone')
  expect(await after(reset(head))).toBe('landed landed landed')
  expect(await after(() => repo.commit({ 'a.txt': null }, 'No more'))).toBe('undone undone landed')
  expect(await after(() => repo.git('revert', '--no-edit', 'HEAD'))).toBe('landed landed landed')
  expect(await after(() => repo.git('revert', '--no-edit', head))).toBe('landed landed undone')
  expect(await run.get()).toMatchObject({ status: 'partial', headline: '2 of 3 landed, 1 undone' })

  await run.do('task.retry', { taskId: 'c' })
  expect((await run.settled()).status).toBe('done')
  expect(await run.files()).toEqual(['README.md', 'a.txt', 'c.txt'])
})
