import { createRepository } from '../support/repository.ts'
import { judged, reviewsOf } from '../support/review.ts'
import { expectAccessible } from './support/axe.ts'
import { perform } from './support/console.ts'
import { gate, plays, startPlan } from './support/fleet.ts'
import { expect, test } from './support/test.ts'

const write = { write: '{{task}}.txt', content: 'The <b>first</b> half\n' }

test('what is not done is shown with its lines, and can be sent back or accepted', async ({
  sandbox,
}) => {
  const reviewing = gate(sandbox, 'reviewing')
  const defects = [{ path: 'half.txt', line: 1, text: 'An empty list gives `NaN`.' }]
  const verdict = judged(['met', 'unmet'], { defects })
  const session = await sandbox.launch({
    asNewUser: true,
    scenario: {
      rules: [
        reviewsOf('half', { ...verdict, steps: [{ say: 'Reading it.' }, reviewing.step] }),
        reviewsOf('*', judged(['met'])),
        plays('half', { steps: [write] }),
        plays(
          'left',
          { steps: [write], end: { done: '<unfinished>\nThe **README**.\n</unfinished>' } },
          { end: { done: 'All of it is there now.' } },
        ),
      ],
    },
  })
  const { page } = session
  const acceptance = ['It reads a list.', 'It names a broken line.']
  const run = await startPlan(session, {
    repo: createRepository().root,
    plan: {
      title: 'Corners',
      tasks: [
        { id: 'half', title: 'The parser', writes: ['half.txt'], acceptance },
        { id: 'left', title: 'The manual', writes: ['left.txt'] },
      ],
    },
  })
  const inspector = page.getByRole('region', { name: 'Task inspector' })
  const row = (name: string) => page.getByRole('listbox').getByRole('option', { name })
  const press = (name: string) => inspector.getByRole('button', { name, exact: true }).click()
  const openEvidence = () => inspector.getByRole('tab', { name: 'Evidence' }).click()
  const criterion = (hasText: string) =>
    inspector.getByRole('tabpanel').getByRole('listitem').filter({ hasText })

  await test.step('a review is followed while it runs', async () => {
    await row('The parser in wave').click()
    await expect(row('The parser in wave').locator('[data-span=review]')).toBeVisible()
    await openEvidence()
    await expect(inspector).toContainText('A reviewer is reading the change.')
    await press('Read the review')
    await expect(inspector.getByRole('log')).toContainText('Reading it.')
    reviewing.open()
  })

  await test.step('each criterion has its verdict, and its line opens the diff', async () => {
    await expect(inspector.getByRole('button', { name: 'Accept as it is' })).toBeVisible()
    await openEvidence()
    await expect(criterion(acceptance[0]).getByRole('img')).toHaveAccessibleName('met')
    await expect(criterion(acceptance[1]).getByRole('img')).toHaveAccessibleName('unmet')
    await expect(criterion(acceptance[0])).toContainText(write.content.trim())
    await expect(criterion('An empty list gives NaN.')).toBeVisible()
    await expectAccessible(page)
    await criterion(acceptance[0]).getByRole('button', { name: 'half.txt:1' }).click()
    await expect(inspector.getByRole('tab', { name: 'Diff', selected: true })).toBeVisible()
    await expect(inspector.getByText(write.content.trim(), { exact: true })).toBeVisible()
  })

  await test.step('what is accepted lands, and stays marked', async () => {
    await press('Accept as it is')
    await expect(row('The parser in wave')).toContainText('landed')
    await openEvidence()
    await expect(inspector.getByRole('heading', { name: 'Accepted by hand' })).toBeVisible()
    const { stdout } = await sandbox.cli('status', run.runId, 'half')
    expect(stdout).toMatch(
      /met +It reads a list\.\n.*\n +half\.txt:1 +The <b>[^]*unmet +It names[^]*Defects[^]*Accepted by hand/,
    )
  })

  await test.step('an agent that has not finished is sent back', async () => {
    await row('The manual in wave').click()
    await expect(inspector.getByRole('region').locator('strong')).toHaveText('README')
    await press('Send it back')
    await run.until('done')
    await page.getByRole('button', { name: 'Graph', exact: true }).click()
    await expect(page.locator('[data-task=half]')).toContainText('1 unmet')
    await expect(page.locator('[data-task=left]')).toContainText('1/1 met')
  })

  await test.step('the settings choose the reviewer, and how much is shown', async () => {
    await perform(page, 'Settings…')
    await page.getByRole('dialog').getByRole('tab', { name: 'Evidence' }).click()
    await page.getByLabel('Reviewer', { exact: true }).selectOption('Codex')
    await page.getByLabel('What shows that a task is done').selectOption('Its tests')
    await expect
      .poll(async () => (await session.call('overview', {})).settings.run)
      .toMatchObject({ verify: 'tests', reviewer: 'codex' })
  })
})
