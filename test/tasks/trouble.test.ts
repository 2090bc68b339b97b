import { renameSync } from 'node:fs'
import { expect, it } from 'vitest'
import { forTask, gate, planOf, setUpApp, write } from '../support/app.ts'
import { createRepository, type TestRepository } from '../support/repository.ts'

const faults = [
  {
    name: 'a required clean filter fails',
    cause: () => "clean filter 'vault' failed",
    strike(repo: TestRepository) {
      repo.git('config', 'filter.vault.clean', 'false')
      repo.git('config', 'filter.vault.smudge', 'cat')
      repo.git('config', 'filter.vault.required', 'true')
    },
    mend: (repo: TestRepository) => repo.git('config', 'filter.vault.clean', 'cat'),
  },
  {
    name: 'the repository was moved',
    cause: ({ root }: TestRepository) => `The repository is no longer at ${root}.`,
    strike: ({ root }: TestRepository) => renameSync(root, `${root}.moved`),
    mend: ({ root }: TestRepository) => renameSync(`${root}.moved`, root),
  },
]

it.each(faults)('goes on at the step that failed, with no new call, when $name', async (fault) => {
  const working = gate()
  const repo = createRepository({ '.gitattributes': 'a.txt filter=vault\n' })
  const world = await setUpApp({ repo, rules: [forTask('a', [write('a.txt'), working.step])] })
  const run = await world.start(planOf('a'))
  await run.untilWritten('a', 'a.txt')
  fault.strike(repo)
  working.open()

  for (let resumes = 0; resumes < 3; resumes++) {
    const { status, notices } = await run.settled()
    expect([status, world.calls().length]).toEqual(['paused', 1])
    expect(notices[0]?.detail).toContain(fault.cause(repo))
    if (resumes === 2) fault.mend(repo)
    await run.do('run.resume')
  }

  expect(await run.settled()).toMatchObject({ status: 'done', tasks: [{ attempt: 1 }] })
  expect(await run.show('a.txt')).toBe('a.txt')
  expect(world.calls()).toHaveLength(1)
})

it('gives the slot that a review waited for to another run, while agents work on in trouble', async () => {
  const [first, second, checking] = [gate(), gate(), gate()]
  const world = await setUpApp({
    rules: [forTask('b', [first.step]), forTask('c', [second.step])],
  })
  await world.app.call('settings.update', { patch: { maxAgents: 2 } })
  // It passes once, on the base, and then fails for every commit when the test says.
  const check = `mkdir '${checking.file}.passed' || { ${checking.shell}; false; }`
  const run = await world.start(planOf({ id: 'a', size: 'L' }, 'b', 'c'), {
    commands: { quickChecks: [check] },
    settings: { verify: 'review' },
  })
  await checking.reached()
  await expect.poll(() => world.calls()).toHaveLength(3)
  checking.open()
  await run.until(({ status }) => status === 'paused')

  await world.start(planOf('d'))
  first.open()
  await expect.poll(() => world.calls('d')).toHaveLength(1)
})
