import { test as base, expect } from '@playwright/test'
import { Sandbox } from './sandbox.ts'

export { expect }

/**
 * Gives each test a `Sandbox`, and ends every process in it afterwards.
 *
 *     test('approves a plan', async ({ sandbox }) => {
 *       const { page } = await sandbox.launch({ scenario })
 *       sandbox.native.answer(repo.root) // for the next native dialog
 *     })
 */
export const test = base.extend<{ sandbox: Sandbox }>({
  // oxlint-disable-next-line no-empty-pattern -- Playwright reads the fixtures needed from it.
  sandbox: async ({}, provide, info) => {
    const sandbox = new Sandbox()
    await provide(sandbox)
    if (info.status !== info.expectedStatus) {
      await info.attach('main process', { body: sandbox.output })
      await sandbox.screenshot(info.outputPath('window.png'))
    }
    await sandbox.dispose()
    expect(sandbox.pageErrors, 'uncaught errors in the page').toEqual([])
  },
})
