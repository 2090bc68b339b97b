import { expect, it } from 'vitest'
import { forTask, gate, planOf, setUpApp, statuses, write } from '../support/app.ts'
import { writeFiles } from '../support/repository.ts'

it('interrupts Codex for a note, a stop and a pause, and each time resumes its session', async () => {
  const never = gate()
  const partOf = (name: string) => [write(name), never.step]
  const world = await setUpApp({
    rules: [forTask('a', partOf('1'), partOf('2'), partOf('3'), [write('4')])],
  })
  const run = await world.start(planOf('a'), { settings: { agent: 'codex' } })

  await run.untilWritten('a', '1')
  const soFar = await run.do('diff.files', { scope: { kind: 'task', taskId: 'a' } })
  expect(soFar).toMatchObject([{ path: '1', status: 'added' }])
  await world.app.call('task.note', { ...run.at('a'), text: 'Use tabs.' })
  await run.untilWritten('a', '2')

  await world.app.call('task.stop', run.at('a'))
  expect(await run.settled()).toMatchObject({ status: 'needs-human', agentsBusy: 0 })
  await world.app.call('task.retry', run.at('a'))
  await run.untilWritten('a', '3')

  await run.do('run.pause')
  expect(await run.settled()).toMatchObject({ status: 'paused', agentsBusy: 0 })
  await run.do('run.resume')
  expect((await run.settled()).tasks).toMatchObject([
    { status: 'landed', attempt: 1, files: ['1', '2', '3', '4'] },
  ])

  const calls = world.calls()
  expect(new Set(calls.map(({ session }) => session)).size).toBe(1)
  expect(calls[1]?.prompt).toContain('Use tabs.')
  await expect(world.app.call('task.note', { ...run.at('a'), text: 'More.' })).rejects.toThrow(
    'The task has landed.',
  )
})

it("stops the agent for a take-over, and puts the person's work through the gate", async () => {
  const never = gate()
  const world = await setUpApp({
    rules: [forTask('a', [write('a.txt'), never.step], [{ delete: 'bad' }])],
  })
  const run = await world.start(planOf('a'), { checks: ['test ! -e bad'] })
  await run.untilWritten('a', 'a.txt')

  await world.app.call('task.takeOver', run.at('a'))
  const [call] = world.calls()
  expect((await run.settled()).tasks[0]?.hold?.items).toEqual([
    expect.stringContaining(`--resume ${call?.session}`),
  ])
  await expect(world.app.call('task.note', { ...run.at('a'), text: 'Hi.' })).rejects.toThrow(
    'Hand it back first.',
  )

  writeFiles(await run.worktree('a'), { 'a.txt': 'by hand\n', bad: '' })
  await world.app.call('task.handBack', run.at('a'))
  expect((await run.settled()).status).toBe('done')
  expect([await run.show('a.txt'), await run.files()]).toEqual(['by hand', ['README.md', 'a.txt']])
  expect(world.calls()[1]?.prompt).toContain('`test ! -e bad` failed.')
})

it('gives the agent a note that follows a hand-back', async () => {
  const world = await setUpApp({ rules: [forTask('a', [], [write('noted.txt')])] })
  const run = await world.start(planOf('a'))
  await run.settled()

  await run.do('run.pause')
  await world.app.call('task.takeOver', run.at('a'))
  writeFiles(await run.worktree('a'), { 'a.txt': 'by hand\n' })
  await world.app.call('task.handBack', run.at('a'))
  await world.app.call('task.note', { ...run.at('a'), text: 'Add a test for my change.' })
  await run.do('run.resume')

  expect((await run.settled()).tasks).toMatchObject([
    { status: 'landed', attempt: 1, files: ['a.txt', 'noted.txt'] },
  ])
})

it('reminds the agent of what it left unfinished when a note comes before the hold', async () => {
  const working = gate()
  const end = { done: '<unfinished>The README.</unfinished>' }
  const world = await setUpApp({
    rules: [forTask('a', { steps: [write('a.txt'), working.step], end }, [])],
  })
  const run = await world.start(planOf('a'))
  await run.untilWritten('a', 'a.txt')
  await world.app.close()
  working.open()
  world.app = await world.open('command line')
  await world.app.call('task.note', { ...run.at('a'), text: 'Use tabs.' })
  await run.settled()
  expect(world.calls()[1]?.prompt).toMatch(/You said that this was left[^]*The README\./)
})

it('stops a closing report for a pause, but not one that is asked for during the pause', async () => {
  const writing = gate()
  const report = { end: { answer: { requirements: [] } } }
  const world = await setUpApp({
    rules: [
      {
        match: { heading: '# Closing report' },
        turns: [{ ...report, steps: [{ say: 'Reading.' }, writing.step] }, report],
      },
      forTask('b', { end: { done: '<question>Go on?</question>' } }),
    ],
  })
  const run = await world.start(planOf('a', 'b'))
  await run.settled()
  await run.do('run.report')
  await expect.poll(() => world.calls()).toHaveLength(3)
  await run.do('run.pause')
  expect(await run.until(({ settled }) => settled)).toMatchObject({ agentsBusy: 0 })
  await run.do('run.resume')
  expect((await run.settled()).report?.state).toBe('ready')

  await run.do('run.pause')
  await run.do('run.report')
  expect((await run.settled()).report?.state).toBe('ready')
})

it('lands the edits of a take-over that began and ended while the task waited to land', async () => {
  const landing = gate()
  const world = await setUpApp()
  const run = await world.start(planOf('a'), {
    commands: { quickChecks: ['true'], checks: [`test ! -e a.txt || { ${landing.shell}; }`] },
  })
  await landing.reached()
  await world.app.close({ agents: 'stop' })

  // The command line drives no run until it follows one.
  world.app = await world.open('command line')
  await world.app.call('task.takeOver', run.at('a'))
  writeFiles(await run.worktree('a'), { 'a.txt': 'by hand\n' })
  await world.app.call('task.handBack', run.at('a'))
  landing.open()

  expect((await run.settled()).status).toBe('done')
  expect(await run.show('a.txt')).toBe('by hand')
})

it('cancels a run, keeping what has landed on its branch and the rest under a ref', async () => {
  const never = gate()
  const world = await setUpApp({ rules: [forTask('b', [write('half.txt'), never.step])] })
  const run = await world.start(planOf('a', 'b:a', 'c:b'))
  await run.untilWritten('b', 'half.txt')
  await expect(run.do('run.delete')).rejects.toThrow('The run is at work.')

  await run.do('run.cancel')
  expect(statuses(await run.settled())).toEqual({ a: 'landed', b: 'cancelled', c: 'cancelled' })
  expect(() => process.kill(world.calls('b')[0]?.pid ?? process.pid, 0)).toThrow('ESRCH')
  expect(world.repo.git('show', `refs/downbeat/${run.runId}/2:half.txt`)).toBe('half.txt')
  expect(world.worktrees()).toEqual([])
  const { pipeline } = await world.app.call('task.get', run.at('b'))
  expect([pipeline?.tone, (await run.get()).machine.tone]).toEqual(['stopped', 'stopped'])
  await expect(run.do('run.resume')).rejects.toThrow('The run was cancelled.')
  expect((await run.deliver('merge'))?.state).toBe('delivered')
})
