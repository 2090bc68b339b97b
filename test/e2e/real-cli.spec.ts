import { liftLimit } from '../../src/main/scripted/account.ts'
import { LANDED, limitedRun } from '../real-clis/limited-run.ts'
import { startRealClis } from '../support/real-clis.ts'
import { createRepository } from '../support/repository.ts'
import { callFrom } from './support/session.ts'
import { expect, test as base } from './support/test.ts'

const test = base.extend<{ clis: Awaited<ReturnType<typeof startRealClis>> }>({
  // oxlint-disable-next-line no-empty-pattern -- Playwright reads the fixtures needed from it.
  clis: async ({}, provide) => {
    const clis = await startRealClis(limitedRun)
    await provide(clis)
    await clis.close()
  },
})

test('Resume now continues the real claude in its session, after a limit and a crash', async ({
  clis,
  sandbox,
}) => {
  test.slow()
  const repo = createRepository()
  // The sandbox finds its processes by its own HOME.
  const env = { ...clis.env, HOME: sandbox.env.HOME }
  const first = await sandbox.launch({ env })
  const { runId } = await first.call('run.start', {
    repo: repo.root,
    spec: '# Be polite',
    settings: { requireReview: false, permissions: 'edit' },
  })
  const status = async () => (await first.call('run.get', { runId })).status
  await expect.poll(status).toBe('limited')
  await first.kill()

  const { page } = await sandbox.launch({ env })
  await page.getByRole('navigation').getByText('Be polite').click()
  const resumeNow = page.getByRole('button', { name: 'Resume now' })
  await expect(page.getByText(/1 task continues by itself/)).toBeVisible()
  await resumeNow.click()
  await expect(page.getByText(/The limit still holds/)).toBeVisible()

  liftLimit(clis.folder, 'claude')
  await resumeNow.click()
  await expect(page.getByRole('navigation').getByText('2 tasks landed')).toBeVisible()
  await expect(resumeNow).toBeHidden()

  const { branch } = await callFrom(page, 'run.get', { runId })
  for (const [path, content] of Object.entries(LANDED))
    expect(repo.git('show', `${branch}:${path}`)).toBe(content)
  const calls = clis.calls().filter(({ task }) => task === 'greet')
  expect(calls.map(({ ending }) => ending)).toEqual(['limit', 'limit', 'done'])
  expect(new Set(calls.map(({ session }) => session)).size).toBe(1)
})
