import { describe, expect, it, onTestFinished } from 'vitest'
import { openDataFolder } from '../../src/main/app/open-data-folder.ts'
import { openStore } from '../../src/main/store/store.ts'
import { scriptedEnvironment } from '../../src/main/scripted/environment.ts'
import type { Turn } from '../../src/main/scripted/scenario.ts'
import { forTask, gate, planOf, setUpApp, write } from '../support/app.ts'
import { createRepository } from '../support/repository.ts'
import { buttons } from './limits-support.ts'

const firstTry = { status: 'done', tasks: [{ attempt: 1 }] }
const thenWorks = (...turns: Turn[]) => forTask('a', ...turns, [write('a.txt')])
const allow = (claude: { allowApiKey?: boolean; allowOverage?: boolean }) => {
  const neither = { allowApiKey: false, allowOverage: false }
  return { patch: { billing: { claude: { ...neither, ...claude }, codex: neither } } }
}

describe('the billing guard', () => {
  it.each([
    ['api-key', 'API key', { allowApiKey: true }],
    ['overage', 'paid overage', { allowOverage: true }],
  ] as const)(
    'stops an agent that %s pays for, until that is allowed',
    async (billing, payer, allowed) => {
      const paid = gate()
      const world = await setUpApp({
        rules: [
          forTask('a', { billing, steps: [{ say: 'Starting.' }, paid.step, write('a.txt')] }),
        ],
      })
      const run = await world.start(planOf('a'))

      const stopped = await run.until(({ status }) => status === 'needs-human')
      expect(stopped.headline).toBe('Claude was stopped before it could bill you')
      expect(stopped.notices[0]?.detail).toContain(payer)
      expect(buttons(stopped)).toContain('Settings')
      expect(world.calls().map(({ ending }) => ending)).toEqual([undefined])

      await world.app.call('settings.update', allow(allowed))
      paid.open()
      expect(await run.settled()).toMatchObject(firstTry)
      expect((await world.app.call('overview', {})).providers[0]?.payer).toBe(payer)
    },
  )

  it('holds back only the model that credits would pay for', async () => {
    const world = await setUpApp({
      rules: [forTask('a', { billing: 'credits', steps: [{ say: 'Starting.' }, gate().step] })],
    })
    const run = await world.start(planOf('a'), { settings: { agent: 'claude:costly' } })
    expect(await run.settled()).toMatchObject({
      status: 'needs-human',
      notices: [{ detail: expect.stringContaining('paid credits on costly') }],
    })

    expect((await (await world.start(planOf('b'))).settled()).status).toBe('done')
    expect(world.calls('a')).toHaveLength(1)
  })

  it("starts no agent that a key from the repository's own settings would pay for, and stops no other repository", async () => {
    const repo = createRepository({ '.claude/settings.json': '{ "apiKeyHelper": "echo key" }' })
    const world = await setUpApp({ repo })
    const run = await world.start(planOf('a'))

    expect(await run.settled()).toMatchObject({
      status: 'needs-human',
      notices: [{ detail: expect.stringContaining('apiKeyHelper') }],
    })
    expect(world.calls()).toEqual([])

    const elsewhere = await world.start(planOf('b'), { repo: createRepository().root })
    expect((await elsewhere.settled()).status).toBe('done')
    expect((await run.get()).status).toBe('needs-human')
  })
})

describe('a provider', () => {
  it('that has lost its sign-in says what to run, and is tried when the CLIs are checked again', async () => {
    const world = await setUpApp({ rules: [thenWorks({ end: 'signed-out' })] })
    const run = await world.start(planOf('a'))
    expect(await run.settled()).toMatchObject({
      status: 'needs-human',
      notices: [{ tone: 'broken', detail: expect.stringContaining('`claude auth login`') }],
    })

    await world.app.call('providers.check', {})
    await run.until(({ status }) => status === 'done')
    expect(await run.settled()).toMatchObject(firstTry)
  })

  it('that is overloaded is left alone for a while, and the session goes on', async () => {
    const world = await setUpApp({ rules: [thenWorks({ end: 'overloaded' })] })
    await world.app.call('settings.update', { patch: { autoResume: false } })
    const run = await world.start(planOf('a'))

    expect(await run.settled()).toMatchObject(firstTry)
    const [refused, next] = world.calls()
    expect(next?.session).toBe(refused?.session)
    expect((next?.startedAt ?? 0) - (refused?.finishedAt ?? Infinity)).toBeGreaterThanOrEqual(2000)
  })

  it('that fails three tasks before a word is said trips the breaker, which holds until it works', async () => {
    const broken = { end: { fail: 'Unknown option' } }
    const world = await setUpApp({ rules: [forTask('*', broken)] })
    const run = await world.start(planOf('a', 'b', 'c', 'd'))
    expect(await run.settled()).toMatchObject({
      status: 'needs-human',
      headline: 'Claude fails before it starts',
    })
    const before = world.calls().length

    await world.app.call('run.resume', { runId: run.runId })
    expect((await run.settled()).notices).toMatchObject([
      { detail: expect.stringMatching(/^Another try changed nothing.*Unknown option/) },
    ])
    expect(world.calls()).toHaveLength(before + 1)

    scriptedEnvironment({ rules: [forTask('*', [write('{{task}}.txt')])] }, world.script)
    await world.app.call('run.resume', { runId: run.runId })
    expect((await run.settled()).status).toBe('done')
  })

  it("that fails one run's tasks serves other runs, and keeps no block once that run is cancelled", async () => {
    const world = await setUpApp({ rules: [forTask('bad*', { end: { fail: 'Unknown option' } })] })
    const faulty = await world.start(planOf('bad1', 'bad2', 'bad3'))
    expect((await faulty.settled()).headline).toBe('Claude fails before it starts')

    expect((await (await world.start(planOf('a'))).settled()).status).toBe('done')
    expect((await faulty.get()).status).toBe('needs-human')

    const { database } = openDataFolder(world.home)
    onTestFinished(() => void database.close())
    const { blocks } = openStore(database, Date.now)
    expect(blocks.all()).toMatchObject([{ cause: 'breaker', runId: faulty.runId }])
    await faulty.do('run.cancel')
    expect(blocks.all()).toEqual([])
  })
})

describe('a task', () => {
  it('whose context is full goes on in a fresh session, in the same worktree', async () => {
    const full: Turn = { steps: [write('half.txt')], end: 'context-full' }
    const world = await setUpApp({ rules: [thenWorks(full)] })
    const run = await world.start(planOf('a'))

    expect(await run.settled()).toMatchObject(firstTry)
    expect(world.calls()[1]).toMatchObject({
      resumed: false,
      prompt: expect.stringContaining('Another session began this task'),
    })
    expect(await run.files()).toContain('half.txt')
  })
})

describe.skipIf(process.platform === 'win32')('an agent that is killed every time', () => {
  it('is given up on', async () => {
    const world = await setUpApp({ rules: [{ turns: [{ end: 'hang' }] }] })
    const run = await world.start()
    for (let call = 0; call < 6; call++) {
      await expect.poll(() => world.calls()[call]).toBeDefined()
      process.kill(world.calls()[call]!.pid, 'SIGKILL')
    }

    expect(await run.settled()).toMatchObject({
      status: 'failed',
      notices: [{ detail: expect.stringContaining('SIGKILL') }],
    })
    expect(world.calls()).toHaveLength(6)
  })
})
