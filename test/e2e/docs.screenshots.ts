import { join } from 'node:path'
import { stateGraph } from './support/console.ts'
import { projectRoot } from './support/sandbox.ts'
import { expect, test } from './support/test.ts'

test('the pictures in docs/images are taken from the demo', async ({ sandbox }) => {
  test.setTimeout(600_000)
  const session = await sandbox.launch({ args: ['--demo'] })
  const { page } = session
  await session.resize(1440, 860)
  const shoot = async (name: string, colorScheme: 'light' | 'dark' = 'dark') => {
    await page.emulateMedia({ colorScheme })
    await page.mouse.move(0, 0)
    await page.evaluate('document.activeElement.blur(), document.fonts.ready')
    await page.screenshot({
      path: join(projectRoot, 'docs/images', `${name}.png`),
      animations: 'disabled',
    })
  }

  const approve = page.getByRole('button', { name: /^Approve/ })
  await expect(approve).toBeEnabled()
  await shoot('review-light', 'light')
  await shoot('review')

  await approve.click()
  await page.getByRole('tabpanel').getByText('Size limit setting').first().click()
  await expect(page.getByRole('button', { name: 'Resume now' })).toBeVisible({ timeout: 200_000 })
  // A few seconds into the limit, when its stretch of the timeline can be seen.
  await expect(page.getByRole('timer')).toHaveText(/in [1-4] s/)
  await shoot('waves')

  await expect(stateGraph(page)).toHaveAccessibleName(/now at finish/, { timeout: 400_000 })
  await page.getByRole('tab', { name: 'Report' }).click()
  await expect(page.getByRole('button', { name: 'Ask again' })).toBeVisible({ timeout: 100_000 })
  await page.getByRole('button', { name: /^R1/ }).click()
  await shoot('report')

  await page.getByRole('tab', { name: 'Changes' }).click()
  await expect(page.getByRole('button', { name: 'Merge into main' })).toBeEnabled()
  await page.getByRole('treeitem', { name: /app\.js/ }).click()
  // Highlighting arrives after the text, and gives each keyword an element of its own.
  await expect(page.getByText('import', { exact: true }).last()).toBeVisible()
  await shoot('changes')
})
