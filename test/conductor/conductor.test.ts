import { describe, expect, it, vi } from 'vitest'
import { z } from 'zod'
import {
  createConductorGraph,
  InputError,
  needsHuman,
  wait,
} from '../../src/main/library/conductor.ts'
import { open, temporaryFile } from '../engine/harness.ts'

const input = { itemId: 'item', itemTitle: 'Batch', repo: 'acme/widget', specContent: 'spec' }
const planOf = (score, writes = 'src/a') => ({ score, writes, waves: [['a'], ['b']] })

/** The planner answers with plans of these scores, in turn. */
function conductor(scores = [80], { ports: own = {}, ...options } = {}) {
  let next = 0
  const draft = async () => ({
    plan: planOf(scores[Math.min(next++, scores.length - 1)]),
    tokensUsed: 10,
  })
  const ports = {
    generatePlan: vi.fn(draft),
    refinePlan: vi.fn(draft),
    scorePlan: (plan) => ({ parallelizationScore: plan.score }),
    persistPlan: vi.fn(async () => ({ wavePlanId: 'saved' })),
    dispatchWave: vi.fn(async () => {}),
    ...own,
  }
  const graph = createConductorGraph({ ports, ...options })
  return {
    graph,
    ports,
    start: (seed = {}) => graph.invoke({ ...input, ...seed }, { runId: 'run' }),
    answer: (answer?) => graph.resume('run', answer),
    report: (state) => graph.resume('run', { ...graph.snapshot('run').wave, state }),
    dispatched: () =>
      ports.dispatchWave.mock.calls.map(([, wave, { attempt }]) => `${wave}.${attempt}`),
  }
}
const validatePlan = (plan, constraints) =>
  constraints.includes(`not ${plan.writes}`) ? [`It writes ${plan.writes}.`] : []
const unreviewed = { config: { requireReview: false } }

describe('refinement', () => {
  it('has the published defaults, and skips a plan that scores enough', async () => {
    const { start, ports } = conductor([70])
    const { state, review } = await start()
    expect(state.config).toEqual({
      minParallelizationScore: 70,
      maxRefinementIterations: 3,
      requireReview: true,
      failurePolicy: 'halt',
      waveRetryLimit: 1,
    })
    expect(review).toMatchObject({ version: 1, plan: planOf(70), reason: 'score-reached' })
    expect(ports.generatePlan.mock.calls[0][0]).toEqual({ ...input, constraints: [] })
    expect(ports.refinePlan).not.toHaveBeenCalled()
  })

  it('keeps only what scores higher, counts every pass, and sums the tokens', async () => {
    const { start, ports } = conductor([30, 20, 50, 50])
    const { state, review } = await start()
    expect(review).toMatchObject({ version: 3, reason: 'budget-spent', iterations: 3 })
    expect(state.tokensUsed).toBe(40)
    expect(state.versions).toMatchObject([
      { origin: 'generated', discarded: null },
      { origin: 'refined', basedOn: 1, discarded: 'It scores 20, which is no higher than 30.' },
      { origin: 'refined', basedOn: 1, discarded: null },
      { origin: 'refined', basedOn: 3, discarded: expect.any(String) },
    ])
    expect(ports.refinePlan.mock.calls.map(([{ plan }]) => plan.score)).toEqual([30, 30, 50])
  })

  it('defers to isBetter and shouldRefine', async () => {
    const picky = await conductor([30, 90], { ports: { isBetter: () => 'It drops R1.' } }).start()
    expect([picky.review.version, picky.state.versions[1].discarded]).toEqual([1, 'It drops R1.'])
    const small = await conductor([30], { ports: { shouldRefine: () => false } }).start()
    expect(small.review).toMatchObject({ reason: 'not-refinable', iterations: 0 })
  })

  it('runs exactly one pass for a person, budget or not, and keeps it though it scores lower', async () => {
    const { start, answer, ports } = conductor([80, 10], { config: { maxRefinementIterations: 0 } })
    await start({ constraints: ['small steps'] })
    const { review } = await answer({
      action: 'refine',
      constraints: ['not src/db', 'small steps'],
    })
    expect(review).toMatchObject({
      version: 2,
      score: { parallelizationScore: 10 },
      reason: 'constrained',
      iterations: 1,
    })
    expect(ports.refinePlan.mock.calls).toMatchObject([
      [{ constraints: ['small steps', 'not src/db'], requestedBy: 'person' }, { runId: 'run' }],
    ])
  })

  it('refines from a named version', async () => {
    const { start, answer, ports } = conductor([30, 80, 10])
    await start()
    const { state } = await answer({ action: 'refine', version: 1 })
    expect(ports.refinePlan.mock.lastCall[0].plan.score).toBe(30)
    expect(state.versions[2]).toMatchObject({ origin: 'constrained', basedOn: 1 })
    expect(ports.refinePlan).toHaveBeenCalledTimes(2)
  })

  it('never calls the planner for a plan that was brought', async () => {
    const { start, ports } = conductor()
    expect((await start({ initialPlan: planOf(0) })).review.reason).toBe('brought')
    expect([...ports.generatePlan.mock.calls, ...ports.refinePlan.mock.calls]).toEqual([])
  })

  it.each([
    [{ initialPlan: planOf(0), constraints: ['not src/a'] }, 'It writes src/a.'],
    [{ config: { waveRetryLimit: -1 } }, 'config.waveRetryLimit'],
    [{ config: { requireReviews: false } }, 'requireReviews'],
  ])('records no run for the seed %j', async (seed, message) => {
    const { start, graph } = conductor([80], { ports: { validatePlan } })
    await expect(start(seed)).rejects.toThrow(message)
    expect(graph.engine.runs()).toEqual([])
  })
})

describe('review', () => {
  it.each([
    { action: 'aprove' },
    'yes',
    null,
    { action: 'approve', versoin: 1 },
    { action: 'approve', version: 9 },
    { action: 'refine', constraints: [' '] },
  ])('refuses %j and goes on waiting', async (bad) => {
    const { start, answer, graph } = conductor()
    const before = await start()
    await expect(answer(bad)).rejects.toThrow(InputError)
    expect(graph.snapshot('run')).toEqual(before)
  })

  it('is the same after a restart, with no new planner call', async () => {
    const file = temporaryFile()
    const before = await conductor([30, 80], { database: open(file) }).start()
    const after = conductor([1], { database: open(file) })
    expect(await after.start()).toEqual(before)
    expect(after.ports.generatePlan).not.toHaveBeenCalled()
    expect((await after.answer({ action: 'approve' })).wave).toEqual({
      wavePlanId: 'saved',
      waveIndex: 0,
      attempt: 1,
    })
  })

  it.each([
    [{}, planOf(80)],
    [{ version: 2 }, planOf(20)],
    [{ plan: planOf(5, 'mine') }, planOf(5, 'mine')],
  ])('persists exactly what was approved with %j', async (choice, plan) => {
    const { start, answer, ports } = conductor([30, 20, 80])
    await start()
    await answer({ action: 'approve', ...choice })
    expect(ports.persistPlan.mock.calls.map(([plan]) => plan)).toEqual([plan])
  })

  it('shows an edit as a new version, unrefined, and refuses an answer to the review before it', async () => {
    const { start, answer, graph } = conductor([80], {
      planSchema: z.looseObject({ score: z.number() }),
    })
    const { run } = await start()
    await expect(answer({ action: 'edit', plan: {} })).rejects.toThrow('"plan.score"')
    expect((await answer({ action: 'edit', plan: planOf(5) })).review).toMatchObject({
      version: 2,
      reason: 'edited',
      iterations: 0,
    })
    await expect(
      graph.resume('run', { action: 'approve' }, { waitId: run.wait.id }),
    ).rejects.toThrow('another wait')
  })

  it('approves only what is valid under the constraints in force, which can be replaced', async () => {
    const { start, answer } = conductor([80], { ports: { validatePlan } })
    const { review } = await start({ constraints: ['not src/a'], ...unreviewed })
    expect(review.problems).toEqual(['It writes src/a.'])
    await expect(answer({ action: 'approve' })).rejects.toThrow(
      'Version 1 is not valid. It writes src/a.',
    )
    expect(
      (await answer({ action: 'edit', replaceConstraints: ['not src/b'] })).review,
    ).toMatchObject({ problems: [], constraints: ['not src/b'] })
    await expect(answer({ action: 'approve', plan: planOf(1, 'src/b') })).rejects.toThrow(
      'edited plan is not valid',
    )
    expect((await answer({ action: 'approve' })).wave).toBeDefined()
  })

  it('ends a rejected run with nothing persisted', async () => {
    const { start, answer, ports } = conductor()
    await start()
    expect(await answer({ action: 'reject' })).toMatchObject({
      run: { status: 'cancelled' },
      state: { ending: 'rejected' },
    })
    expect(ports.persistPlan).not.toHaveBeenCalled()
  })
})

describe('ports', () => {
  it('may wait, and are called again with the same key', async () => {
    const generatePlan = vi
      .fn()
      .mockReturnValueOnce(wait('limit'))
      .mockReturnValue({ plan: planOf(80) })
    const { start, answer } = conductor([], { ports: { generatePlan } })
    expect((await start()).run.wait.name).toBe('limit')
    expect((await answer()).review.version).toBe(1)
    expect(generatePlan.mock.calls[1][1].key).toBe(generatePlan.mock.calls[0][1].key)
  })

  it('may wait for a signal of their own', async () => {
    const dispatchWave = (_id, _wave, { received }) =>
      received?.payload ? undefined : wait('consent')
    const { start, answer } = conductor([80], {
      ports: { dispatchWave },
      signals: { consent: z.literal(true) },
    })
    expect((await start(unreviewed)).run.wait.name).toBe('consent')
    expect((await answer(true)).wave.waveIndex).toBe(0)
  })

  it.each([() => needsHuman('no JSON'), () => Promise.reject(new Error('no JSON'))])(
    'fail visibly, with no plan invented, and are tried again under a new key (%#)',
    async (failure) => {
      const generatePlan = vi
        .fn()
        .mockImplementationOnce(failure)
        .mockReturnValue({ plan: planOf(80) })
      const { start, graph } = conductor([], { ports: { generatePlan } })
      expect(await start()).toMatchObject({
        run: { status: 'needs-human', detail: 'no JSON' },
        state: { versions: [] },
      })
      expect((await graph.continueRun('run')).review.version).toBe(1)
      expect(generatePlan.mock.calls[1][1].key).not.toBe(generatePlan.mock.calls[0][1].key)
    },
  )

  it('let a person review what there is when a refinement fails', async () => {
    const { start, graph } = conductor([30], {
      ports: { refinePlan: () => needsHuman('signed out') },
    })
    await start()
    expect((await graph.reopen('run', 'review')).review.version).toBe(1)
  })

  it('must say how many waves there are', async () => {
    const { start } = conductor([], { ports: { generatePlan: () => ({ plan: { score: 80 } }) } })
    expect((await start(unreviewed)).run.detail).toMatch(/persistPlan.*"waveCount"/)
  })
})

describe('waves', () => {
  it.each([
    ['halt', 'complete complete', '0.1 1.1', 'done', []],
    ['halt', 'failed complete failed complete', '0.1 0.2 1.1 1.2', 'done', []],
    ['halt', 'failed failed', '0.1 0.2', 'failed', [0]],
    ['halt', 'partial complete', '0.1 1.1', 'partial', [0]],
    ['continue', 'failed failed complete', '0.1 0.2 1.1', 'partial', [0]],
  ])(
    'under %s, the results "%s" dispatch %s and end %s',
    async (failurePolicy, results, order, ending, failedWaves) => {
      const config = { requireReview: false, failurePolicy }
      const signalled = conductor()
      await signalled.start({ config })
      for (const result of results.split(' ')) await signalled.report(result)
      const queue = results.split(' ')
      const awaited = conductor([80], {
        config,
        ports: { waitForWave: async () => ({ state: queue.shift() }) },
      })
      await awaited.start()

      for (const { graph, dispatched } of [signalled, awaited]) {
        expect(dispatched().join(' ')).toBe(order)
        expect(graph.snapshot('run')).toMatchObject({
          run: { status: ending === 'failed' ? 'failed' : 'done' },
          state: { ending, failedWaves },
        })
      }
    },
  )

  it('tells the dispatcher which waves failed, so that it can skip their dependents', async () => {
    const { start, report, ports } = conductor()
    await start({ config: { requireReview: false, failurePolicy: 'continue', waveRetryLimit: 0 } })
    await report('failed')
    expect(ports.dispatchWave.mock.lastCall[2].state.failedWaves).toEqual([0])
  })

  it('refuses a result that is late, repeated or names no wave', async () => {
    const { start, answer, report, graph } = conductor()
    const first = (await start(unreviewed)).wave
    const second = (await report('failed')).wave
    await expect(answer({ ...first, state: 'complete' })).rejects.toThrow(
      'awaits wave 0, attempt 2',
    )
    await report('complete')
    await expect(answer({ ...second, state: 'complete' })).rejects.toThrow(
      'awaits wave 1, attempt 1',
    )
    await expect(answer({ state: 'complete' })).rejects.toThrow('"waveIndex"')
    expect(graph.snapshot('run').wave.waveIndex).toBe(1)
  })

  it('reopens a failed run at a wave, as a new attempt with no retry left', async () => {
    const { start, report, graph, dispatched } = conductor()
    await start(unreviewed)
    await report('failed')
    await report('failed')
    expect((await graph.reopen('run', 'awaitWave', { waveIndex: 0 })).wave.attempt).toBe(3)
    expect((await report('failed')).state.ending).toBe('failed')
    await graph.reopen('run', 'awaitWave', { waveIndex: 0 })
    await report('complete')
    expect((await report('complete')).state).toMatchObject({ ending: 'done', failedWaves: [] })
    expect(dispatched()).toEqual(['0.1', '0.2', '1.1'])

    await expect(graph.reopen('run', 'awaitWave', { waveIndex: 2 })).rejects.toThrow('no wave 2')
    await graph.reopen('run', 'awaitWave', { waveIndex: 2, waveCount: 3 })
    expect((await report('complete')).state).toMatchObject({ ending: 'done', waveCount: 3 })
  })

  it('cannot be reopened past a review', async () => {
    const { start, graph } = conductor()
    await start()
    await expect(graph.reopen('run', 'awaitWave', { waveIndex: 0, waveCount: 1 })).rejects.toThrow(
      'no approved plan',
    )
  })

  it('plans the rest again, keeping old versions to view but not to approve', async () => {
    const { start, answer, report, graph, ports, dispatched } = conductor([80, 90], {
      config: { waveRetryLimit: 0 },
    })
    await start()
    await answer({ action: 'approve' })
    await report('failed')
    const { review, state } = await graph.reopen('run', 'replan', { note: 'split it' })
    expect([review.version, state.versions.length]).toEqual([2, 2])
    expect(ports.generatePlan.mock.lastCall[0].replan).toEqual({
      plan: planOf(80),
      note: 'split it',
    })
    await expect(answer({ action: 'approve', version: 1 })).rejects.toThrow('planned again')

    ports.persistPlan.mockResolvedValue({ wavePlanId: 'second', firstWave: 2, waveCount: 3 })
    await answer({ action: 'approve' })
    expect((await report('complete')).state.ending).toBe('done')
    expect(dispatched()).toEqual(['0.1', '2.1'])
  })

  it('gives up a re-plan, and awaits the same wave with the plan and constraints that it had', async () => {
    const { start, answer, report, graph, dispatched } = conductor([80, 90, 95])
    await start()
    const { state: before } = await answer({ action: 'approve' })
    await expect(graph.reopen('run', 'keepPlan')).rejects.toThrow('not being planned again')
    await graph.reopen('run', 'replan', { constraints: ['smaller'] })
    await graph.reopen('run', 'replan', {})
    await answer({ action: 'reject' })

    const { state, wave } = await graph.reopen('run', 'keepPlan')
    expect(state).toMatchObject({ approved: 1, current: 1, constraints: [], replan: null })
    expect(wave).toMatchObject({ wavePlanId: before.wavePlanId, waveIndex: 0 })
    await report('complete')
    expect((await report('complete')).state.ending).toBe('done')
    expect(dispatched()).toEqual(['0.1', '1.1'])
  })
})
