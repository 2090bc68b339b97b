import { createRepository } from '../support/repository.ts'
import { expectAccessible } from './support/axe.ts'
import { gate, plays, startPlan } from './support/fleet.ts'
import { expect, test } from './support/test.ts'

test('an agent asks while it works, and gets each of the three answers', async ({ sandbox }) => {
  const asks = ['npm install zod', 'touch once.txt', 'touch run.txt']
  const away = gate(sandbox, 'away')
  const session = await sandbox.launch({
    scenario: { rules: [plays('a', { steps: [away.step, ...asks.map((asks) => ({ asks }))] })] },
  })
  const { page } = session
  const run = await startPlan(session, {
    repo: createRepository().root,
    plan: { title: 'Validate input', tasks: [{ id: 'a', title: 'The schema', writes: ['*.txt'] }] },
  })
  const card = page.getByRole('region', { name: 'asks for permission' })

  await session.inMain(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0]?.hide())
  away.open()
  await expect
    .poll(() => sandbox.native.uses('notification').at(-1))
    .toEqual({ title: 'Needs you: Validate input', body: 'The schema asks to run npm install zod' })
  await session.inMain(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0]?.show())

  const banner = page.getByRole('status').filter({ hasText: 'asks to run npm install zod' })
  await banner.getByRole('button', { name: 'Answer' }).click()
  await expect(card.getByRole('timer')).toContainText('parked')
  await expectAccessible(page)
  for (const [at, name] of ['Deny', 'Allow once', 'Allow for the run'].entries()) {
    await expect(card.locator('pre')).toHaveText(asks[at]!)
    await card.getByRole('button', { name }).click()
  }

  await run.until('done')
  expect(await run.get()).toMatchObject({
    tasks: [{ files: ['once.txt', 'run.txt'] }],
    commands: { allow: ['touch'] },
  })
  expect(sandbox.agentCalls().filter(({ task }) => task === 'a')).toHaveLength(1)
})
