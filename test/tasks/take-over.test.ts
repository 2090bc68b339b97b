import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it } from 'vitest'
import { forTask, gate, planner, planOf, setUpApp, write } from '../support/app.ts'
import { writeFiles } from '../support/repository.ts'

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
