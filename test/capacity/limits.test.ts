import { describe, expect, it, vi } from 'vitest'
import { liftLimit } from '../../src/main/scripted/account.ts'
import { forTask, gate, planOf, setUpApp, statuses, write } from '../support/app.ts'
import { buttons, HOUR, isLimited, jumpClock, limit, MINUTE } from './limits-support.ts'

const halfDone = (end = limit()) =>
  forTask('a', { steps: [write('half.txt')], end }, [write('a.txt')])

describe('a usage limit', () => {
  it("parks every run and the planner, spares the other CLI's tasks, and ends after a sleep", async () => {
    const world = await setUpApp({
      rules: [
        halfDone(),
        { match: { heading: '# Plan' }, turns: [{ end: { answer: planOf('p') } }] },
      ],
    })
    const first = await world.start(planOf('a'))
    const { notices } = await first.until(isLimited)
    expect(notices).toMatchObject([
      {
        title: "Claude's 5-hour limit is reached.",
        detail: '1 task continues by itself {until}. Its work is saved.',
        until: expect.closeTo(Date.now() + HOUR, -6),
      },
    ])

    const mixed = await world.start(planOf('b', { id: 'c', agent: 'codex' }))
    const planned = await world.start()
    expect(statuses(await mixed.until(isLimited))).toEqual({ b: 'limited', c: 'landed' })
    await planned.until(isLimited)
    expect(world.calls().map(({ task }) => task)).toEqual(['a', 'c'])
    const { providers } = await world.app.call('overview', {})
    expect(providers.map(({ state }) => state)).toEqual(['limited', 'ready'])

    jumpClock(8 * HOUR)
    expect(await first.settled()).toMatchObject({ status: 'done', tasks: [{ attempt: 1 }] })
    expect((await mixed.settled()).status).toBe('done')
    expect((await planned.settled()).status).toBe('review')
    expect(await first.files()).toEqual(expect.arrayContaining(['half.txt', 'a.txt']))
    const [stopped, continued] = world.calls('a')
    expect(continued).toMatchObject({ resumed: true, session: stopped?.session })
  })

  it('continues the planner in its own session', async () => {
    const turns = [{ steps: [{ say: 'Reading.' }], end: limit() }, { end: { answer: planOf('a') } }]
    const world = await setUpApp({ rules: [{ match: { heading: '# Plan' }, turns }] })
    const run = await world.start()
    await run.until(isLimited)

    await world.restart()
    await world.app.call('run.resume', { runId: run.runId })

    expect((await run.settled()).status).toBe('review')
    expect(world.calls()).toMatchObject([{}, { resumed: true, session: world.calls()[0]?.session }])
  })

  it('on one model leaves the other models at work', async () => {
    const world = await setUpApp({ rules: [forTask('a', { end: { fail: 'Opus limit reached' } })] })
    const opus = { agent: 'claude:opus' }
    const run = await world.start(
      planOf({ id: 'a', ...opus }, { id: 'b', ...opus }, { id: 'c', agent: 'claude:sonnet' }),
      { settings: { agents: 1 } },
    )

    const parked = await run.until((view) => isLimited(view) && statuses(view).c === 'landed')
    expect(statuses(parked)).toEqual({ a: 'limited', b: 'limited', c: 'landed' })
    expect(parked.headline).toBe("Claude's usage limit for opus is reached")
    expect(world.calls('b')).toEqual([])
  })

  it('is probed by one agent, and the others follow one by one once the model has spoken', async () => {
    const [speak, finish] = [gate(), gate()]
    const world = await setUpApp({
      rules: [
        forTask('a', { end: limit() }, [speak.step, { say: 'Back.' }, finish.step]),
        forTask('*', [finish.step]),
      ],
    })
    const first = await world.start(planOf('a'))
    await first.until(isLimited)
    const second = await world.start(planOf('b', 'c'))
    await second.until(isLimited)

    jumpClock(2 * HOUR)
    await expect.poll(() => world.calls('a')).toHaveLength(2)
    jumpClock(MINUTE)
    const probing = await second.until(({ tasks }) => tasks.every(({ attempt }) => attempt === 1))
    expect(probing).toMatchObject({
      agentsBusy: 0,
      notices: [{ detail: 'Trying it again with one agent.' }],
    })

    speak.open()
    // With the clock stopped, only the stagger can be holding the second agent back.
    const stopped = Date.now() + MINUTE
    vi.spyOn(Date, 'now').mockReturnValue(stopped)
    await expect.poll(() => world.calls()).toHaveLength(3)
    expect(await second.get()).toMatchObject({ agentsBusy: 1, notices: [] })
    jumpClock(1000)
    await expect.poll(() => world.calls()).toHaveLength(4)
  })

  it('is tried at "Resume now", also from a pause, and says so while it still holds', async () => {
    const world = await setUpApp({ rules: [halfDone(limit({ lasting: true }))] })
    const run = await world.start(planOf('a'))
    const { runId } = run
    expect(buttons(await run.until(isLimited))).toEqual(['Continue on Codex', 'Resume now'])

    await world.app.call('run.resume', { runId })
    await run.until(({ notices }) => notices[0]?.detail.startsWith('The limit still holds.'))
    expect(world.calls()).toHaveLength(2)

    await world.app.call('run.pause', { runId })
    expect((await run.settled()).status).toBe('paused')
    liftLimit(world.script, 'claude')
    await world.app.call('run.resume', { runId })
    expect(await run.settled()).toMatchObject({ status: 'done', tasks: [{ attempt: 1 }] })
    expect(new Set(world.calls().map(({ session }) => session)).size).toBe(1)
  })

  it('with no reset time is probed at longer and longer intervals', async () => {
    const world = await setUpApp({ rules: [halfDone({ limit: { lasting: true } })] })
    const run = await world.start(planOf('a'))
    const minutesLeft = async (calls: number) => {
      await expect.poll(() => world.calls()).toHaveLength(calls)
      const { notices } = await run.until(({ notices }) => notices[0]?.until)
      expect(notices[0]?.detail).toContain("You've hit your 5-hour limit. The next try is {until}.")
      return ((notices[0]?.until ?? 0) - Date.now()) / MINUTE
    }

    expect(await minutesLeft(1)).toBeCloseTo(5, 0)
    jumpClock(6 * MINUTE)
    expect(await minutesLeft(2)).toBeCloseTo(10, 0)
  })

  it('waits for a person past its reset while auto-resume is off', async () => {
    const world = await setUpApp({ rules: [halfDone()] })
    await world.app.call('settings.update', { patch: { autoResume: false } })
    const run = await world.start(planOf('a'))
    expect(await run.settled()).toMatchObject({
      status: 'limited',
      notices: [{ detail: expect.stringContaining('It resets {until}. Auto-resume is off') }],
    })

    jumpClock(2 * HOUR)
    // Any change of the settings has the run looked at again.
    await world.app.call('settings.update', { patch: { theme: 'dark' } })
    expect((await run.settled()).notices).toMatchObject([
      { detail: expect.stringContaining('It has reset since.'), until: null },
    ])
    expect(world.calls()).toHaveLength(1)

    await world.app.call('settings.update', { patch: { autoResume: true } })
    expect((await run.settled()).status).toBe('done')
  })

  it('is not cut short by the passing fault of a call that was under way', async () => {
    const [early, late] = [gate(), gate()]
    const world = await setUpApp({
      rules: [
        forTask('b', { steps: [late.step], end: 'overloaded' }),
        forTask('a', { steps: [early.step], end: limit() }),
      ],
    })
    const run = await world.start(planOf('a', 'b'))
    await expect.poll(() => world.calls()).toHaveLength(2)
    early.open()
    await run.until((view) => statuses(view).a === 'limited')

    late.open()
    const { notices } = await run.until((view) => statuses(view).b === 'limited')
    expect(notices).toMatchObject([{ title: "Claude's 5-hour limit is reached." }])
  })
})

describe('continuing on the other CLI', () => {
  it('at a click keeps the worktree, and hands off to a fresh session', async () => {
    const world = await setUpApp({ rules: [halfDone()] })
    const run = await world.start(planOf('a'))
    await run.until(isLimited)

    await world.app.call('run.switchProvider', { runId: run.runId, from: 'claude' })

    expect(await run.settled()).toMatchObject({ status: 'done', tasks: [{ attempt: 1 }] })
    const [claude, codex] = world.calls()
    expect(codex).toMatchObject({ provider: 'codex', resumed: false, cwd: claude?.cwd })
    expect(codex?.prompt).toContain('Another session began this task')
    expect(await run.files()).toEqual(expect.arrayContaining(['half.txt', 'a.txt']))
  })

  it('as a policy waits while both are limited, and goes back to the one that resets first', async () => {
    const longer = { limit: { resetsIn: 5 * 3600 } }
    const world = await setUpApp({
      rules: [forTask('a', { end: limit() }, { end: longer }, [write('a.txt')])],
    })
    const run = await world.start(planOf('a'), { settings: { onLimit: 'switch' } })
    const parked = await run.until(({ headline }) => headline.startsWith("Codex's"))
    expect(buttons(parked)).toEqual(['Resume now'])

    jumpClock(2 * HOUR)
    expect((await run.settled()).status).toBe('done')
    expect(world.calls().map(({ provider }) => provider)).toEqual(['claude', 'codex', 'claude'])
    expect((await run.history()).match(/Moved the remaining work/g)).toHaveLength(2)
  })
})

describe('quota', () => {
  it('is metered, and a reserve holds new tasks until the last of its windows resets', async () => {
    const turn = {
      steps: [write('a.txt')],
      quota: { fiveHour: 0.85, weekly: 0.9 },
      tokens: { input: 700, output: 70 },
    }
    const world = await setUpApp({ rules: [forTask('a', turn)] })
    await world.app.call('settings.update', { patch: { reservePercent: 20 } })
    const run = await world.start(planOf('a', 'b:a'))

    const held = await run.until(isLimited)
    const [claude] = (await world.app.call('overview', {})).providers
    expect(claude).toMatchObject({
      payer: 'subscription',
      quotaReadAt: expect.any(Number),
      quota: [
        { name: '5-hour', usedPercent: 85 },
        { name: 'weekly', usedPercent: 90 },
      ],
    })
    expect(held).toMatchObject({
      tokens: 770,
      tasks: [
        { status: 'landed', tokens: 770 },
        { label: 'reserve', attempt: 0 },
      ],
      notices: [
        {
          title: "Claude's weekly window is down to your reserve of 20%.",
          until: claude?.quota[1]?.resetsAt,
        },
      ],
    })

    await world.app.call('settings.update', { patch: { reservePercent: 5 } })
    expect((await run.settled()).status).toBe('done')
  })
})
