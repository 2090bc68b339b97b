import { readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it } from 'vitest'
import { forTask, gate, planner, planOf, setUpApp, write } from '../support/app.ts'
import { createRepository, temporaryFolder, writeFiles } from '../support/repository.ts'

it('takes over a paused task, and leaves its worktree alone through a skip and a re-plan', async () => {
  const world = await setUpApp({
    rules: [forTask('a', [write('a.txt'), gate().step]), planner('Plan', planOf('b'))],
  })
  const run = await world.start(planOf('a'))
  await run.untilWritten('a', 'a.txt')
  await run.do('run.pause')
  expect((await run.settled()).tasks[0]?.actions).toContain('takeOver')

  await world.app.call('task.takeOver', run.at('a'))
  const worktree = await run.worktree('a')
  writeFiles(worktree, { 'a.txt': 'by hand\n' })
  await run.do('run.resume')
  await expect(world.app.call('task.retry', run.at('a'))).rejects.toThrow('Hand it back first.')

  const byHand = async () => {
    await run.settled()
    return readFileSync(join(worktree, 'a.txt'), 'utf8')
  }
  await world.app.call('task.skip', run.at('a'))
  expect(await byHand()).toBe('by hand\n')
  await run.do('run.replan')
  await run.answer({ action: 'approve' })
  expect(await byHand()).toBe('by hand\n')
  expect(await run.files()).toEqual(['README.md', 'b.txt'])

  expect(world.calls('a')).toHaveLength(1)
  expect(await run.history()).toContain('The worktree that you took over stays as it is')
  expect((await run.do('run.deletion')).removes).toContain(
    'Your own edits in the worktree of “Task a”, which you took over.',
  )
})

it('leaves a taken-over worktree alone when the run is cancelled', async () => {
  const world = await setUpApp({ rules: [forTask('a', [write('a.txt')], [])] })
  const landing = gate()
  const run = await world.start(planOf('a'), {
    checks: [`test ! -e a.txt || { ${landing.shell}; }`],
  })
  await landing.reached()
  await world.app.call('task.takeOver', run.at('a'))
  const worktree = await run.worktree('a')
  writeFiles(worktree, { 'a.txt': 'by hand\n' })

  await run.do('run.cancel')
  expect((await run.settled()).status).toBe('cancelled')
  expect(readFileSync(join(worktree, 'a.txt'), 'utf8')).toBe('by hand\n')
})

it('keeps the worktree for a take-over that comes while a skipped task is put away', async () => {
  const saving = gate()
  const repo = createRepository({ '.gitattributes': 'a.txt filter=slow\n' })
  const world = await setUpApp({ repo, rules: [forTask('a', [write('a.txt'), gate().step])] })
  const run = await world.start(planOf('a'))
  await run.untilWritten('a', 'a.txt')
  const worktree = await run.worktree('a')
  repo.git('config', 'filter.slow.clean', `${saving.shell}; cat`)

  await world.app.call('task.skip', run.at('a'))
  await saving.reached()
  await world.app.call('task.takeOver', run.at('a'))
  saving.open()
  await run.settled()
  expect(await run.worktree('a')).toBe(worktree)
})

it("lets nobody into a retried task's worktree until its set-up has run to the end", async () => {
  const setUp = gate()
  const slow = join(temporaryFolder(), 'slow')
  const world = await setUpApp({
    repo: createRepository({ '.gitignore': 'ready\n' }),
    rules: [
      forTask('a', { steps: [write('a.txt')], end: { done: '<question>Go on?</question>' } }, [
        { run: 'test -e ready && touch saw-it' },
      ]),
    ],
  })
  const run = await world.start(planOf('a'), {
    commands: { setup: [`test ! -e '${slow}' || { ${setUp.shell}; }; touch ready`] },
  })
  await run.settled()
  await world.app.call('task.skip', run.at('a'))
  await run.settled()

  writeFileSync(slow, '')
  await world.app.call('task.retry', run.at('a'))
  await setUp.reached()
  await run.do('run.pause')
  const { tasks } = await run.settled()
  rmSync(slow)
  await run.do('run.resume')
  await run.settled()
  expect(await run.files()).toContain('saw-it')
  expect(tasks[0]?.actions).not.toContain('takeOver')
})
