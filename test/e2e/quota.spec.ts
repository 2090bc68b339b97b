import { planSchema } from '../../src/shared/plan/schema.ts'
import { quotaHistory } from '../support/quota-history.ts'
import { createRepository } from '../support/repository.ts'
import { expectAccessible } from './support/axe.ts'
import { runsIn } from './support/console.ts'
import { expect, test } from './support/test.ts'

test('a forecast offers a split, and the ceiling pauses the run until it is raised', async ({
  sandbox,
}) => {
  const history = quotaHistory()
  const repo = createRepository()
  const session = await sandbox.launch({ scenario: { rules: history.rules } })
  const { page } = session
  const button = (name: string | RegExp) => page.getByRole('button', { name })
  const start = (title: string, tasks: object[], settings: object) =>
    session.call('run.start', {
      repo: repo.root,
      spec: title,
      brought: { plan: planSchema.parse({ title, tasks }), assumptions: [] },
      settings,
      consent: true,
    })
  await start('Earlier work', history.tasks, { requireReview: false })
  await expect(runsIn(page, 'Finished')).toContainText('10 tasks landed')

  const tasks = [
    { id: 'big', title: 'Add big', size: 'L', writes: ['big.txt'] },
    { id: 'next', title: 'Add next', size: 'L', writes: ['next.txt'], dependsOn: ['big'] },
  ]
  await start('Tonight', tasks, { maxTokens: 10_000 })
  await runsIn(page, 'Needs you').getByRole('button').click()
  const forecast = page.getByRole('region', { name: 'Will the quota last?' })
  await expect(forecast).toContainText(/Claude's 5-hour window; 10% is left; expect .*wait/)
  await expect(forecast).toContainText('may pause at its ceiling of 10k')
  await button('Use this split').click()
  await expect(forecast).toContainText(/Codex's 5-hour window; 90% is left; expect no wait/)
  await button('Save as version 2').click()
  await button(/^Approve/).click()

  await button('Raise the ceiling').click()
  const dialog = page.getByRole('dialog', { name: 'Raise the token ceiling' })
  await dialog.getByRole('textbox').fill('5k')
  await expect(dialog).toContainText('The run has used that many already.')
  await expect(button('Raise and resume')).toBeDisabled()
  await expectAccessible(page)
  await dialog.getByRole('textbox').fill('1M')
  await button('Raise and resume').click()
  await expect(runsIn(page, 'Finished').filter({ hasText: 'Tonight' })).toBeVisible()
  expect(sandbox.agentCalls().slice(10)).toMatchObject([
    { provider: 'codex' },
    { provider: 'codex' },
  ])

  await page.getByRole('tab', { name: /^Plan/ }).click()
  await button('Outcome').click()
  await expect(page.getByRole('region', { name: 'Predicted against actual' })).toContainText(
    /Tokens for tasks.*20k/,
  )

  // The run's own agent is still Claude, and only its tasks name Codex.
  await button('Run menu').click()
  await page.getByRole('menuitem', { name: 'Fork from a wave' }).click()
  await page.getByLabel('Give every task to one agent').check()
  await button('Fork run').click()
  await expect(forecast).toContainText("Claude's 5-hour window")
})
