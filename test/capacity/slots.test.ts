import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it } from 'vitest'
import { forTask, gate, planOf, setUpApp, write } from '../support/app.ts'
import { temporaryFolder } from '../support/repository.ts'

it('gives the agents that all runs share to the oldest run, or to the one that is put first', async () => {
  const held = gate()
  const world = await setUpApp({ rules: [forTask('old-1', [held.step, write('old-1.txt')])] })
  await world.app.call('settings.update', { patch: { maxAgents: 1 } })
  const old = await world.start(planOf('old-1', 'old-2'), { settings: { agents: 1 } })
  await expect.poll(() => world.calls()).toHaveLength(1)
  // Both ask for an agent before the oldest run asks for its second.
  const runs = [old, await world.start(planOf('young')), await world.start(planOf('urgent'))]
  for (const run of runs.slice(1))
    await run.until(({ tasks: [task] }) => task?.attempt && task.why === 'Waits for a free agent.')

  await world.app.call('run.first', { runId: runs[2]!.runId, first: true })
  held.open()
  for (const run of runs) expect((await run.settled()).status).toBe('done')

  const calls = world.calls()
  expect(calls.map(({ task }) => task)).toEqual(['old-1', 'urgent', 'old-2', 'young'])
  for (const [index, call] of calls.slice(1).entries())
    expect(call.startedAt).toBeGreaterThanOrEqual(calls[index]!.finishedAt!)
})

it('runs no more checks at once than the cap allows, across runs', async () => {
  const held = gate()
  const log = join(temporaryFolder(), 'log')
  const check = (name: string) => [`echo ${name} >> '${log}'; ${held.shell}`]
  const started = () => readFileSync(log, { encoding: 'utf8', flag: 'a+' }).match(/\w+/g) ?? []
  const world = await setUpApp()
  const start = (name: string) =>
    world.start(planOf('a'), { checks: check(name), settings: { requireReview: true } })
  const isQueued = async ({ runId }: { runId: string }) =>
    /"type":"slot".*"granted":false/.test(await world.app.call('run.export', { runId }))

  await start('one')
  await expect.poll(started).toEqual(['one'])
  await start('two')
  const third = await start('three')
  await expect.poll(() => isQueued(third)).toBe(true)
  expect(started()).toEqual(['one'])

  await world.app.call('settings.update', { patch: { maxChecks: 2 } })
  await expect.poll(started).toEqual(['one', 'two'])
  expect(await isQueued(third)).toBe(true)

  held.open()
  expect((await third.settled()).baseline.state).toBe('passed')
})
