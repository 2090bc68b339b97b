import { expect, type Locator, type Page } from '@playwright/test'

/** Runs an action from the command palette, by keyboard. */
export async function perform(page: Page, label: string) {
  await page.keyboard.press('ControlOrMeta+k')
  const palette = page.getByRole('dialog', { name: 'Command palette' })
  await expect(palette.getByRole('combobox')).toBeFocused()
  await page.keyboard.type(label)
  await expect(palette.getByRole('option', { selected: true })).toContainText(label)
  await page.keyboard.press('Enter')
  await expect(palette).toBeHidden()
}

/** Presses Tab until `target` has the focus, and fails if it never gets it. */
export async function tabTo(target: Locator) {
  await expect(target).toBeVisible()
  for (let presses = 0; presses < 60; presses++) {
    if (await target.evaluate((element) => element.matches(':focus'))) return
    await target.page().keyboard.press('Tab')
  }
  throw new Error(`Tab never reaches ${String(target)}`)
}

/** The buttons of the runs in one group of the sidebar. */
export function runsIn(
  page: Page,
  group: 'Needs you' | 'Active' | 'Queue' | 'Finished' | 'Archived',
) {
  return page.getByRole('navigation').getByRole('region', { name: group }).getByRole('listitem')
}

export function stateGraph(page: Page) {
  return page.getByRole('img', { name: /^The run’s states/ })
}

export async function openNewRun(page: Page) {
  await expect(page.getByRole('navigation')).toBeVisible()
  await page.keyboard.press('ControlOrMeta+n')
  const dialog = page.getByRole('dialog', { name: 'New run' })
  await expect(dialog).toBeVisible()
  return {
    dialog,
    repository: dialog.getByRole('textbox', { name: 'Repository' }),
    spec: dialog.getByRole('textbox', { name: 'Spec' }),
    consent: dialog.getByRole('checkbox', { name: 'Allow these commands' }),
    start: dialog.getByRole('button', { name: 'Start run' }),
  }
}
