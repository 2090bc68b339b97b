import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it } from 'vitest'
import { correctPrompt, planPrompt, refinePrompt } from '../../src/main/planning/prompts.ts'
import { planSchema } from '../../src/shared/plan/schema.ts'
import { forTask, planOf, setUpApp, write } from '../support/app.ts'
import { createRepository } from '../support/repository.ts'

const RELEASED = join(import.meta.dirname, 'fixtures/0.1.0')
const overrides = Object.fromEntries(
  readdirSync(RELEASED).map((name) => [
    `.downbeat/prompts/${name}`,
    `${readFileSync(join(RELEASED, name), 'utf8')}\nOur ${name}\n`,
  ]),
)

/** A task that asks, is answered, fails its check and mends it, and so gets all three prompts. */
async function promptsOfATask(files = {}) {
  const world = await setUpApp({
    repo: createRepository({ 'README.md': '# Sample\n', ...files }),
    rules: [
      forTask(
        'a',
        { end: { done: '<question>\nWhich?\n</question>' } },
        [write('a.txt'), write('bad')],
        [{ run: 'rm bad' }],
      ),
    ],
  })
  const run = await world.start(planOf('a', 'b:a'), {
    checks: ['test ! -e bad'],
    commands: { format: 'tidy --all', testCommand: 'try --quiet {files} --last' },
  })
  await run.settled()
  await run.do('task.note', { taskId: 'a', text: 'This one.' })
  await run.untilTask('a', 'landed')
  return world.calls('a')
}

it("tells an agent its commands, the others' files and how to say that it is not finished", async () => {
  const calls = await promptsOfATask()
  expect(calls.map(({ prompt }) => /^# (\w+).*`<unfinished>`/s.exec(prompt)?.[1])).toEqual([
    'Task',
    'Continue',
    'Repair',
  ])
  expect(calls[0]?.prompt).toMatch(
    /Task b, which owns `b.txt`.*Other tasks cover.*`try --quiet {files} --last`.*`tidy --all`/s,
  )
  expect(calls[0]?.argv).toEqual(
    expect.arrayContaining(['Bash(try --quiet *)', 'Bash(tidy --all *)']),
  )
})

it('tells the agent of a quick run of no other task', async () => {
  const world = await setUpApp()
  await (await world.start(undefined, { quick: true })).settled()
  expect(world.calls()[0]?.prompt).toContain('There is no other task.')
  expect(world.calls()[0]?.prompt).not.toMatch(/Other tasks|several agents/)
})

it('fills the task templates of 0.1.0', async () => {
  const calls = await promptsOfATask(overrides)
  expect(calls.map(({ prompt }) => /Our (\S+)/.exec(prompt)?.[1])).toEqual([
    'task.md',
    'continue.md',
    'repair.md',
  ])
  expect(calls[0]?.prompt).toContain('`test ! -e bad`')
})

it("fills the planner's templates of 0.1.0", () => {
  const repoPath = createRepository(overrides).root
  const request = { repoPath, spec: 'Add a table', agents: 2, constraints: [], checks: [] }
  const plan = planSchema.parse(planOf('a'))
  const prompts = [
    planPrompt(request),
    refinePrompt({ ...request, plan, byPerson: true }),
    refinePrompt({ ...request, plan, byPerson: false }),
    correctPrompt(repoPath, 'Add a table', {}, ['No tasks.']),
  ]
  expect(prompts.map((prompt) => prompt.match(/(?<=Our )\S+\.md/g))).toEqual([
    ['plan-rules.md', 'plan.md'],
    ['refine-for-person.md', 'plan-rules.md', 'refine.md'],
    ['refine-for-score.md', 'plan-rules.md', 'refine.md'],
    ['correct.md'],
  ])
  for (const prompt of prompts) expect(prompt).toContain('Add a table')
})
