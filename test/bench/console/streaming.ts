import { setTimeout } from 'node:timers/promises'
import { expect } from '@playwright/test'
import { gate, plays, startPlan } from '../../e2e/support/fleet.ts'
import type { Sandbox } from '../../e2e/support/sandbox.ts'
import { createRepository } from '../../support/repository.ts'
import { percentile, under, type Result } from './result.ts'

const AGENTS = 16
const PER_SECOND = 1000
const SECONDS = 12

/** Notes, for each event, how long after it was written the first frame that holds it was done. */
const WATCH = `{
  const seen = new Set()
  globalThis.drawn = []
  const log = document.querySelector('[role=log]')
  new MutationObserver(() => {
    const fresh = [...log.querySelectorAll('p')]
      .map((line) => /^event (\\d+) at (\\d+)$/.exec(line.textContent))
      .filter((event) => event && !seen.has(event[1]) && seen.add(event[1]))
    requestAnimationFrame(() => setTimeout(() => {
      for (const event of fresh) drawn.push([Number(event[1]), Date.now() - Number(event[2])])
    }))
  }).observe(log, { childList: true, subtree: true })
}`

export async function streaming(sandbox: Sandbox): Promise<Result[]> {
  const [go, never] = [gate(sandbox, 'go'), gate(sandbox, 'never')]
  const perSecond = PER_SECOND / AGENTS
  const emit = perSecond * SECONDS
  const steps = [{ say: 'Ready.' }, go.step, { emit, perSecond }, { say: 'Over.' }, never.step]
  const session = await sandbox.launch({ scenario: { rules: [plays('t*', { steps })] } })
  const { page } = session
  await session.call('settings.update', { patch: { maxAgents: AGENTS } })
  const tasks = Array.from({ length: AGENTS }, (_, n) => ({
    id: `t${n}`,
    title: `Task ${n}`,
    writes: [`${n}.txt`],
  }))
  await startPlan(session, {
    repo: createRepository().root,
    settings: { agents: AGENTS },
    plan: { title: 'Streaming', tasks },
  })
  await expect.poll(() => sandbox.agentCalls().length, { timeout: 120_000 }).toBe(AGENTS)
  await page.getByText('Ready.').waitFor()

  await page.evaluate(WATCH)
  await session.inMain(() => {
    const monitor = process.getBuiltinModule('perf_hooks').monitorEventLoopDelay({ resolution: 5 })
    monitor.enable()
    // A stall also holds the time for which the thread waited for a core. This is its work alone.
    const work = { most: 0, before: process.threadCpuUsage() }
    setInterval(() => {
      const { user, system } = process.threadCpuUsage(work.before)
      work.most = Math.max(work.most, user + system)
      work.before = process.threadCpuUsage()
    }, 5)
    globalThis.stalls = { monitor, work }
  })
  go.open()
  // Waiting for the last line from the start would have Playwright search the page all along.
  await setTimeout(SECONDS * 1000)
  await page.getByText('Over.').waitFor()
  const [stall, work] = await session.inMain(() => [
    globalThis.stalls.monitor.max / 1e6,
    globalThis.stalls.work.most / 1e3,
  ])
  const drawn = new Map(await page.evaluate<[number, number][]>('drawn'))

  // An event that scrolled past undrawn counts as shown with the next one, written that much later.
  const all: number[] = []
  for (let event = emit, delay = Infinity; event > 0; event--) {
    delay = drawn.get(event) ?? delay + 1000 / perSecond
    all.push(delay)
  }
  return [
    under(
      `File to screen, p95 (${AGENTS} agents, ${PER_SECOND} events/s)`,
      percentile(all, 0.95),
      80,
    ),
    {
      measure: 'File to screen, median',
      value: `${Math.round(percentile(all, 0.5))} ms`,
      target: '',
    },
    under('Longest stall of the main process meanwhile', stall, 50),
    { measure: 'Most of its own work in one stall', value: `${Math.round(work)} ms`, target: '' },
  ]
}
