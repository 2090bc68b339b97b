import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, it } from 'vitest'
import { identify } from '../../src/main/process/identity.ts'
import { jobFile, readClaim, readExit } from '../../src/main/process/job-files.ts'
import { openDatabase } from '../../src/main/store/database.ts'
import { APP_MIGRATIONS } from '../../src/main/store/migrations.ts'
import { processesWith } from '../e2e/support/processes.ts'
import { forTask, gate, planOf, setUpApp, write } from '../support/app.ts'

const firstTry = { status: 'done', tasks: [{ attempt: 1 }] }

/** A run whose only agent has done half its work, and waits for the test. */
async function inMidTask() {
  const held = gate()
  const world = await setUpApp({
    rules: [forTask('a', [write('half.txt'), held.step, write('a.txt')], [write('a.txt')])],
  })
  const run = await world.start(planOf('a'))
  await expect.poll(() => existsSync(join(world.calls()[0]?.cwd ?? '', 'half.txt'))).toBe(true)
  const { calls } = await world.app.call('task.get', run.at('a'))
  const dir = join(world.home, 'runs', run.runId, calls[0]!.id)
  const reopen = async () => (world.app = await world.open())
  return { world, run, held, dir, reopen, agent: world.calls()[0]! }
}

describe('the next start', () => {
  it('reattaches to an agent that is still at work', async () => {
    const { world, run, held, agent } = await inMidTask()

    await world.restart()
    await expect.poll(() => world.app.working()).toBe(1)
    expect(identify(agent.pid)).not.toBeNull()
    held.open()

    expect(await run.settled()).toMatchObject(firstTry)
    expect(world.calls()).toHaveLength(1)
  })

  it('collects the work of an agent that finished meanwhile', async () => {
    const { world, run, held, dir, reopen } = await inMidTask()
    await world.app.close()
    held.open()
    await expect.poll(() => readExit(dir)).not.toBeNull()

    await reopen()

    expect(await run.settled()).toMatchObject({ ...firstTry, tokens: 1500 })
    expect(world.calls()).toHaveLength(1)
  })

  it('resumes the session of an agent that died too, as in a reboot', async () => {
    const { world, run, dir, reopen, agent } = await inMidTask()
    await world.app.close()
    for (const pid of [readClaim(dir)!.keeper.pid, agent.pid]) process.kill(pid, 'SIGKILL')

    await reopen()

    expect(await run.settled()).toMatchObject(firstTry)
    expect(world.calls()[1]).toMatchObject({ resumed: true, session: agent.session })
    expect(await run.files()).toEqual(expect.arrayContaining(['half.txt', 'a.txt']))
  })

  it('resumes the session of an agent that was stopped on quitting', async () => {
    const { world, run, reopen, agent } = await inMidTask()
    await world.app.close({ agents: 'stop' })
    expect(identify(agent.pid)).toBeNull()

    await reopen()

    expect(await run.settled()).toMatchObject(firstTry)
    expect(world.calls()[1]).toMatchObject({ resumed: true, session: agent.session })
  })

  it('ends the agent of an attempt that was given up meanwhile, before it starts another', async () => {
    const { world, run, reopen, agent } = await inMidTask()
    await world.app.close()
    // The command line drives no run that it does not follow.
    const commandLine = await world.open('command line')
    await commandLine.call('task.skip', run.at('a'))
    await commandLine.call('task.retry', run.at('a'))

    await reopen()

    await expect.poll(() => world.calls()).toHaveLength(2)
    expect(identify(agent.pid)).toBeNull()
    expect((await run.settled()).status).toBe('done')
  })

  it('pauses a run that it cannot execute and says why, and can still cancel it', async () => {
    const { world, run, reopen, agent } = await inMidTask()
    await world.app.close()
    const database = openDatabase(join(world.home, 'downbeat.db'), APP_MIGRATIONS)
    database.exec("UPDATE engine_runs SET hash = 'of another version' WHERE parent IS NOT NULL")
    database.close()

    await reopen()

    expect(await run.settled()).toMatchObject({
      status: 'paused',
      notices: [{ detail: expect.stringContaining('"task" has changed') }],
    })
    await world.app.call('run.cancel', { runId: run.runId })
    expect((await run.settled()).status).toBe('cancelled')
    expect(identify(agent.pid)).toBeNull()
  })

  it('keeps the answer of an agent that was stopped just after it had given it', async () => {
    const { world, run, held, dir, reopen } = await inMidTask()
    await world.app.close()
    held.open()
    await expect.poll(() => readExit(dir)).not.toBeNull()
    writeFileSync(jobFile(dir, 'exit'), JSON.stringify({ ...readExit(dir), reason: 'cancelled' }))

    await reopen()

    expect(await run.settled()).toMatchObject(firstTry)
    expect(world.calls()).toHaveLength(1)
  })
})

describe.skipIf(process.platform === 'win32')('cancelling', () => {
  it.each(['at once', 'after a restart'])(
    'leaves no agent, check or server of theirs, %s',
    async (when) => {
      const never = gate()
      const server = `sleep 600 >/dev/null 2>&1 & echo up >> '${never.file}.log'`
      const world = await setUpApp({ rules: [forTask('a', [{ run: server }, never.step])] })
      const run = await world.start(planOf('a', 'b'), {
        checks: [`if [ -e b.txt ]; then ${server}; ${never.shell}; fi`],
      })
      await expect
        .poll(() => readFileSync(`${never.file}.log`, { encoding: 'utf8', flag: 'a+' }))
        .toBe('up\nup\n')
      const processes = () => processesWith(`HOME=${world.env.HOME}`)
      expect(processes().length).toBeGreaterThanOrEqual(6)

      if (when === 'after a restart') await world.restart()
      await world.app.call('run.cancel', { runId: run.runId })

      expect((await run.settled()).status).toBe('cancelled')
      await expect.poll(processes).toEqual([])
      expect(world.calls('a')).toHaveLength(1)
    },
  )
})
