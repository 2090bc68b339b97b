import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout } from 'node:timers/promises'
import type { Page } from '@playwright/test'
import { gate, plays, startPlan } from '../../e2e/support/fleet.ts'
import type { Sandbox } from '../../e2e/support/sandbox.ts'
import type { Session } from '../../e2e/support/session.ts'
import { createRepository } from '../../support/repository.ts'
import { under, type Result } from './result.ts'

const EVENTS = 100_000
const [FILES, LINES] = [25, 2000]
const IDLE_SECONDS = 10
const FLAT = 1.2

const source = (file: number) =>
  Array.from(
    { length: LINES },
    (_, n) => `export const value${n} = compute(${n}, 'file ${file}') // line ${n}\n`,
  ).join('')

/** One task that writes a long transcript and a large diff, watched live and then opened anew. */
export async function longRun(sandbox: Sandbox): Promise<Result[]> {
  const [start, tenth, whole] = ['start', 'tenth', 'whole'].map((name) => gate(sandbox, name))
  const steps = [
    ...Array.from({ length: FILES }, (_, n) => ({ write: `src/${n}.ts`, content: source(n) })),
    { say: 'Ready.' },
    start.step,
    { emit: EVENTS / 10, perSecond: 4000 },
    { say: 'A tenth.' },
    tenth.step,
    { emit: EVENTS - EVENTS / 10, perSecond: 4000 },
    { say: 'The whole.' },
    whole.step,
  ]
  const live = await sandbox.launch({ scenario: { rules: [plays('long', { steps })] } })
  const run = await startPlan(live, {
    repo: createRepository().root,
    plan: { title: 'Long', tasks: [{ id: 'long', title: 'Long', writes: ['src'] }] },
  })
  await live.page.getByText('Ready.').waitFor()
  start.open()
  await live.page.getByText('A tenth.').waitFor()
  const early = await memoryOf(live)
  tenth.open()
  await live.page.getByText('The whole.').waitFor()
  const late = await memoryOf(live)
  whole.open()
  await run.until('done')

  // After a restart on another tab, neither process has read any of it.
  await live.page.getByRole('tab', { name: 'Spec' }).click()
  const trace = join(sandbox.folder, 'git.trace')
  writeFileSync(trace, '')
  const session = await sandbox.relaunch({ env: { GIT_TRACE: trace } })
  const { page } = session
  await page.getByRole('tab', { name: 'Spec', selected: true }).waitFor()
  // Git itself counts, since not every start of it is a child of the app.
  const gitCount = () => readFileSync(trace, 'utf8').match(/built-in: git /g)?.length ?? 0
  await setTimeout(2000)
  const transcript = await timeToOpen(
    page,
    'Waves',
    "document.querySelector('[role=log]')?.textContent.includes('The whole.')",
  )
  const gitsBeforeDiff = gitCount()
  const diff = await timeToOpen(
    page,
    'Changes',
    "document.querySelector('diffs-container')?.shadowRoot.querySelector('[data-line]')",
  )
  if (gitCount() === gitsBeforeDiff) throw new Error('The diff ran git, and the counter missed it.')

  await page.locator('[style*=token-keyword]').first().waitFor()
  await setTimeout(3000)
  const [cpuBefore, gitBefore] = [await cpuSeconds(session), gitCount()]
  await setTimeout(IDLE_SECONDS * 1000)
  const cpu = (100 * ((await cpuSeconds(session)) - cpuBefore)) / IDLE_SECONDS
  const gits = gitCount() - gitBefore

  const growth = (measure: string, before: number, after: number): Result => ({
    measure,
    value: `${before.toFixed(0)} MB, then ${after.toFixed(0)} MB`,
    target: `flat (${FLAT} times)`,
    met: after / before <= FLAT,
  })
  return [
    under('Open a transcript of 100,000 events', transcript, 500),
    under(`Open a diff of 50,000 lines in ${FILES} files`, diff, 500),
    growth('Live heap at 10,000 and 100,000 events', early.heap, late.heap),
    growth('Resident memory at the same points', early.resident, late.resident),
    {
      measure: 'CPU when idle, all processes',
      value: `${cpu.toFixed(2)}%`,
      target: 'under 1%',
      met: cpu < 1,
    },
    { measure: 'Git processes started when idle', value: `${gits}`, target: '0', met: gits === 0 },
  ]
}

/** From a click on a tab to the end of the first frame in which the expression holds. */
function timeToOpen(page: Page, tab: string, shown: string): Promise<number> {
  return page.evaluate(`new Promise((resolve) => {
    const start = performance.now()
    Array.from(document.querySelectorAll('[role=tab]')).find((tab) => tab.textContent === '${tab}').click()
    const look = () => ${shown}
      ? setTimeout(() => resolve(performance.now() - start))
      : requestAnimationFrame(look)
    requestAnimationFrame(look)
  })`)
}

/** In megabytes, after a collection: the heaps of main and page, and all processes' working sets. */
async function memoryOf(session: Session) {
  const { page } = session
  const debuggee = await page.context().newCDPSession(page)
  await debuggee.send('HeapProfiler.collectGarbage')
  const { usedSize } = await debuggee.send('Runtime.getHeapUsage')
  await debuggee.detach()
  const main = await session.inMain(({ app }) => {
    process.getBuiltinModule('v8').setFlagsFromString('--expose-gc')
    process.getBuiltinModule('vm').runInNewContext('gc')()
    const sets = app.getAppMetrics().map(({ memory }) => memory.workingSetSize * 1024)
    return { heap: process.memoryUsage().heapUsed, resident: sets.reduce((a, b) => a + b) }
  })
  return { heap: (usedSize + main.heap) / 1e6, resident: main.resident / 1e6 }
}

function cpuSeconds(session: Session): Promise<number> {
  return session.inMain(({ app }) =>
    app.getAppMetrics().reduce((sum, { cpu }) => sum + (cpu.cumulativeCPUUsage ?? NaN), 0),
  )
}
