import { loadavg } from 'node:os'
import { setTimeout } from 'node:timers/promises'
import { expect } from '@playwright/test'
import { planSchema } from '../../../src/shared/plan/schema.ts'
import type { Sandbox } from '../../e2e/support/sandbox.ts'
import { createRepository } from '../../support/repository.ts'
import { percentile, type Result } from './result.ts'

const TASKS = 200
const TARGET_MS = 16
const BETWEEN_KEYS_MS = 120
const SENTENCE = ' and list the overdue loans of each member, oldest first'
const TYPED = {
  Title: SENTENCE,
  Description: SENTENCE,
  Writes: '\nsrc/area3/loans/overdue-by-member.ts\ntest/overdue.test.ts',
}

const file = (n: number): string => `src/area${n % 17}/file${n}.ts`
const earlier = (n: number, salt: number): number => Math.max(0, n - 1 - ((n * salt) % 23))

const plan = planSchema.parse({
  title: 'Large',
  requirements: Array.from({ length: 20 }, (_, n) => ({ id: `R${n}`, text: `Requirement ${n}` })),
  tasks: Array.from({ length: TASKS }, (_, n) => ({
    id: `t${n}`,
    title: `Task ${n} of the large plan`,
    description: 'What the task is to do, in a sentence of the usual length. '.repeat(5),
    size: 'SML'[n % 3],
    dependsOn: n > 0 ? [`t${earlier(n, 7)}`, `t${earlier(n, 11)}`] : [],
    writes: [file(n), `test/file${n}.test.ts`, ...(n % 5 ? [] : [`src/area${n % 17}/index.ts`])],
    reads: [file(earlier(n, 13))],
    covers: [`R${n % 20}`],
    acceptance: ['The first statement holds', 'So does the second'],
  })),
})

/** All that the page's thread does from one key to the next, so work that is put off counts too. */
export async function editing(sandbox: Sandbox): Promise<Result[]> {
  const session = await sandbox.launch({ scenario: { rules: [] } })
  const { page } = session
  await session.resize(1440, 860)
  await session.call('run.start', {
    repo: createRepository().root,
    spec: '# Large',
    consent: true,
    brought: { plan, assumptions: [] },
  })
  await page.locator('[data-run]').click()
  await page.getByRole('button', { name: 'Edit plan' }).click()
  await page.getByRole('searchbox', { name: 'Find a task or file' }).fill('file100.ts')

  const debuggee = await page.context().newCDPSession(page)
  await debuggee.send('Performance.enable')
  async function clocks() {
    const { metrics } = await debuggee.send('Performance.getMetrics')
    const ms = (wanted: string) => 1000 * metrics.find(({ name }) => name === wanted)!.value
    return { busy: ms('TaskDuration'), cpu: ms('ThreadTime') }
  }

  const results: Result[] = []
  for (const [name, text] of Object.entries(TYPED)) {
    const field = page.getByRole('textbox', { name, exact: true })
    const before = await field.inputValue()
    await field.focus()
    await field.evaluate((input, end) => input.setSelectionRange(end, end), before.length)
    await setTimeout(1000)
    const [busy, cpu]: number[][] = [[], []]
    let last = await clocks()
    for (const key of text) {
      await page.keyboard.type(key)
      await setTimeout(BETWEEN_KEYS_MS)
      const now = await clocks()
      busy.push(now.busy - last.busy)
      cpu.push(now.cpu - last.cpu)
      last = now
    }
    await expect(field).toHaveValue(before + text)
    const spread = (times: number[]) =>
      `${percentile(times, 0.5).toFixed(1)} ms, p95 ${percentile(times, 0.95).toFixed(1)} ms`
    results.push(
      {
        measure: `A key in ${name}, ${TASKS} tasks`,
        value: spread(busy),
        target: `median under ${TARGET_MS} ms`,
        met: percentile(busy, 0.5) < TARGET_MS,
      },
      {
        measure: `Its CPU time alone, at load ${loadavg()[0].toFixed(1)}`,
        value: spread(cpu),
        target: '',
      },
    )
  }
  await expect(page.locator('[data-task=t100]')).toContainText(SENTENCE)
  return results
}
