import { existsSync } from 'node:fs'
import { expect, it } from 'vitest'
import { desk, planOf, task } from './desk.ts'

it('converts a plan in prose only when told to, and stops for review with what was lost', async () => {
  // A chain of four scores 0, and would be refined at once if the planner had drafted it.
  const chain = ['a', 'b', 'c', 'd'].map((id) => task(id, { writes: ['all.txt'] }))
  const { downbeat, file, spec, home, calls } = desk({
    rules: [
      { match: { heading: '# Convert the plan' }, turns: [{ end: { answer: planOf() } }] },
      { match: { heading: '# Correct the plan' }, turns: [{ end: { answer: planOf(...chain) } }] },
    ],
  })
  const plan = file('plan.md', '1. Add a\n2. Add b\n3. Add c\n4. Drop the old table\n5. Add d\n')

  expect(await downbeat('run', spec, '--plan', plan, '--yes')).toMatchObject({
    exitCode: 2,
    stderr: expect.stringMatching(/quota.*add --convert/),
  })
  expect(existsSync(home)).toBe(false)

  const { exitCode, stdout } = await downbeat('run', spec, '--plan', plan, '--yes', '--convert')
  expect(exitCode).toBe(3)
  expect(stdout.match(/No task has this step.*/g)).toEqual([
    'No task has this step: “Drop the old table”',
  ])
  expect(stdout).toContain('not refined unless you ask')
  expect(calls()).toMatchObject([
    { readOnly: true, prompt: expect.stringContaining('4. Drop the old table') },
    { readOnly: true, prompt: expect.stringContaining('The plan has no tasks.') },
  ])
})
