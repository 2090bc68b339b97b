import { expect, it } from 'vitest'
import { checkoutState } from '../support/repository.ts'
import { desk, planOf, task } from './desk.ts'

it('takes a piped spec through review and refinement to a merged branch', async () => {
  const first = planOf(task('a'), task('db', { writes: ['src/db/x.js'] }))
  const second = planOf(task('a'), task('b', { dependsOn: ['a'] }))
  const { start, downbeat, json, repo, calls } = desk({
    rules: [
      { match: { heading: '# Plan the work' }, turns: [{ end: { answer: first } }] },
      { match: { heading: '# Refine the plan' }, turns: [{ end: { answer: second } }] },
    ],
  })
  repo.write({ 'notes.txt': 'mine' })
  const before = checkoutState(repo.root)

  const planned = await start(['run', '-', '--check', 'test -f README.md'], {
    input: '\uFEFF# Add fïles\r\n',
  })
  expect(planned.exitCode).toBe(3)
  expect(planned.stdout).toMatch(/Wave 1[^]*Add db[^]*Parallelism: 100 of 100/)
  expect(planned.stderr).toMatch(/Check +test -f README.md[^]*uncommitted/)
  expect(calls()[0]?.prompt).toContain('# Add fïles')
  const id = /downbeat approve (\S+)/.exec(planned.stdout)![1]!

  const refined = await downbeat('refine', id.slice(0, 4), 'do', 'not', 'touch', 'src/db')
  expect(refined.exitCode).toBe(3)
  expect(refined.stdout).toMatch(
    /version 2[^]*do not touch src\/db\s+Enforced on `?src\/db\/\*\*[^]*Wave 2/,
  )
  expect(await downbeat('approve', id, '--plan-version', '1')).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('protected'),
  })

  const done = await json('approve', id)
  expect(done).toMatchObject({
    exitCode: 0,
    value: {
      id,
      status: 'done',
      branch: 'downbeat/add-fïles',
      tasks: [
        { id: 'a', status: 'landed' },
        { id: 'b', status: 'landed' },
      ],
    },
  })
  expect(done.stderr).toMatch(/a +landed +Add a\n[^]*b +landed +Add b/)
  expect(done.stderr).not.toContain('\x1b')
  expect(done.stderr).not.toContain('Planning')
  expect(done.value.title).toBe('Add fïles')
  expect(checkoutState(repo.root)).toEqual(before)
  expect(calls()).toHaveLength(4)
  expect(await downbeat('approve', id)).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('not waiting for a review'),
  })

  repo.write({ 'a.txt': 'in the way' })
  expect(await downbeat('merge', id)).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining('a.txt'),
  })
  repo.write({ 'a.txt': null })
  expect((await downbeat('merge', id)).exitCode).toBe(0)
  expect([repo.read('b.txt'), repo.read('notes.txt')]).toEqual(['b\n', 'mine'])

  expect((await downbeat('log', id)).stdout).toContain('command line')
  const record = (await downbeat('export', id)).stdout
  expect(JSON.stringify(record.split('\n').map((line) => JSON.parse(line)))).toContain(
    'do not touch src/db',
  )
  expect((await downbeat('delete', id)).exitCode).toBe(3)
  expect((await json('list')).value).toMatchObject([{ id, status: 'done' }])
  expect((await downbeat('delete', id, '--yes')).exitCode).toBe(0)
  expect((await json('list')).value).toEqual([])
})

it('answers a question, stops a refinement, and places a constraint that lost its task', async () => {
  const questions = ['How many?', 'Which colour?'].map((text) => ({ text, assumed: 'any' }))
  const asking = (...tasks) => ({ ...planOf(...tasks), questions })
  const { downbeat, json, spec, file, calls } = desk({
    rules: [
      {
        match: { heading: '# Refine the plan' },
        turns: [{ end: { answer: asking(task('a')) } }, { end: 'hang' }],
      },
    ],
  })
  const brought = file('plan.json', asking(task('a'), task('b')))
  const { id } = (await json('run', spec, '--plan', brought)).value
  // Version 0.1.0 stored its answers in this form.
  const old = ['red', 'green'].map((to) => `The answer to “Which colour?” is: ${to}`)

  const refined = await downbeat('refine', id, 'Use tabs', '--task', 'b', '--answer', '1=500')
  expect(refined.stdout).toMatch(/You answered: 500[^]*Constraint 1 has lost its task/)

  const hanging = downbeat('refine', id, '--answer', '1=nine thousand')
  await expect.poll(() => calls().length).toBe(2)
  expect((await downbeat('refine', id, '--stop')).exitCode).toBe(3)
  expect((await hanging).stdout).toMatch(/version 2[^]*You answered: 500/)

  await downbeat('constrain', id, '--move', '1', '--task', 'a', ...old)
  expect((await json('approve', id)).value.status).toBe('done')
  const prompt = calls().at(-1)?.prompt
  expect(prompt).toMatch(/How many\? Answer: 500[^]*Use tabs[^]*is: green/)
  expect(prompt).not.toMatch(/nine thousand|is: red/)
})

it('approves a plan that was edited as a file, and rejects another', async () => {
  const { json, spec, file, calls } = desk()
  const run = ['run', spec, '--plan', file('plan.json', { tasks: [task('a'), task('b')] })]
  const [one, other] = [await json(...run), await json(...run)]
  expect(one).toMatchObject({
    exitCode: 3,
    value: { status: 'review', score: 100, tasks: [{ id: 'a' }, { id: 'b' }] },
  })
  expect(await json('reject', other.value.id)).toMatchObject({
    exitCode: 0,
    value: { status: 'cancelled' },
  })

  const plan = (await json('plan', one.value.id)).value
  const edited = file('edited.json', { ...plan, notes: 'Mine', tasks: plan.tasks.slice(1) })
  expect(await json('approve', one.value.id, '--plan', edited)).toMatchObject({
    exitCode: 0,
    stderr: expect.stringContaining('Ignored "notes"'),
    value: { tasks: [{ id: 'b', status: 'landed' }] },
  })
  expect(calls().map((call) => call.task)).toEqual(['b'])
})
