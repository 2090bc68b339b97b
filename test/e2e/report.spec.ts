import { createRepository } from '../support/repository.ts'
import { expectAccessible } from './support/axe.ts'
import { plays, startPlan } from './support/fleet.ts'
import { expect, test } from './support/test.ts'

const SUM = 'export function sum(a, b) {\n  return a + b\n}\n'
const at = (path, line) => [{ path, line }]
const answers = (heading, ...all) => ({
  match: { heading },
  turns: all.map((answer) => ({ end: { answer } })),
})
const approves = (id, places) =>
  answers(`# Review task ${id}:`, {
    criteria: [1, 2].map((number) => ({ number, verdict: 'met', note: '', places })),
    changedTests: [],
    defects: [],
  })
const closing = (verdict, note, places) => ({
  requirements: [
    { id: 'R1', verdict: 'met', note: 'It adds.', places: at('src/sum.js', 4) },
    { id: 'R2', verdict, note, places },
  ],
})

test('a finished run says what to read, opens the line, and turns what is unmet into a task', async ({
  sandbox,
}) => {
  const session = await sandbox.launch({
    scenario: {
      rules: [
        approves('sum', at('src/sum.js', 2)),
        approves('minus', at('src/minus.js', 1)),
        approves('follow-up-1', at('src/minus.js', 2)),
        answers(
          '# Closing report',
          closing('unmet', 'It adds where it should subtract.', at('src/minus.js', 2)),
          closing('met', 'It subtracts.', at('src/minus.js', 2)),
        ),
        plays('sum', { steps: [{ write: 'src/sum.js', content: SUM }] }),
        plays('minus', {
          steps: [
            { write: 'src/sum.js', content: `// Arithmetic.\n\n${SUM}` },
            { write: 'src/minus.js', content: 'export const minus = (a, b) =>\n  b + a\n' },
          ],
        }),
        plays('follow-up-1', { steps: [{ edit: 'src/minus.js', old: 'b + a', new: 'a - b' }] }),
      ],
    },
  })
  const { until } = await startPlan(session, {
    repo: createRepository().root,
    settings: { verify: 'review' },
    plan: {
      title: 'Arithmetic',
      requirements: [
        { id: 'R1', text: 'Numbers are added' },
        { id: 'R2', text: 'Numbers are subtracted' },
      ],
      tasks: [
        {
          id: 'sum',
          title: 'Add',
          writes: ['src'],
          covers: ['R1'],
          acceptance: ['1 and 2 give 3'],
        },
        {
          id: 'minus',
          title: 'Subtract',
          writes: ['src/minus.js'],
          covers: ['R2'],
          dependsOn: ['sum'],
        },
      ],
    },
  })
  await until('done')
  const { page } = session
  const first = page.getByRole('region', { name: 'Read this before merging' })
  const verdict = page.getByRole('region', { name: 'Verdict' })
  const tour = page.getByRole('region', { name: 'From the report' })
  const selected = page.locator('[data-line][data-selected-line]')

  await test.step('the notice leads to the report, which starts with what is unmet', async () => {
    await expect(page.getByText(/Finished, with 1 requirement unmet/)).toBeVisible()
    await page.getByRole('button', { name: 'Read the report' }).click()
    await expect(first.getByRole('listitem').first()).toContainText('R2: Numbers are subtracted')
    await expect(first.getByRole('listitem').last()).toContainText(/Undeclared.*src\/sum\.js/)
    await expect(verdict).toContainText('1 of 2 requirements met')
    await expectAccessible(page)
  })

  await test.step('a place opens its line of the diff', async () => {
    await first.getByRole('button', { name: 'src/minus.js:2' }).click()
    await expect(selected).toHaveText('b + a')
    await tour.getByRole('button', { name: 'Next place' }).click()
    await expect(tour).toContainText('2 of')
    await tour.getByRole('button', { name: 'Report' }).click()
  })

  await test.step('a criterion opens its line, though a later task has moved it', async () => {
    await page.getByRole('button', { name: /^R1/ }).click()
    const criterion = page.getByRole('listitem').filter({ hasText: '1 and 2 give 3' }).last()
    await criterion.getByRole('button', { name: 'src/sum.js:4' }).click()
    await expect(selected).toHaveText('return a + b')
    await tour.getByRole('button', { name: 'Report' }).click()
  })

  await test.step('one click mends what is unmet', async () => {
    await verdict.getByRole('button', { name: 'Turn what is unmet into 1 task' }).click()
    await expect(verdict).toContainText('2 of 2 requirements met')
    await expect(verdict.getByRole('button', { name: 'Merge into main' })).toBeEnabled()
  })

  await test.step('the finished run opens on its report', async () => {
    await session.call('draft.set', { runId: null, key: 'selection', value: null })
    await page.reload()
    await page.locator('[data-run]').click()
    await expect(page.getByRole('tab', { name: 'Report', selected: true })).toBeVisible()
  })
})
