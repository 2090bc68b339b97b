import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Page } from '@playwright/test'
import type { Rule, Turn } from '../../src/main/scripted/scenario.ts'
import type { Plan } from '../../src/shared/plan/schema.ts'
import { planOf, task, times } from '../shared/plan/plans.ts'
import { createRepository } from '../support/repository.ts'
import { expectAccessible } from './support/axe.ts'
import { tabTo } from './support/console.ts'
import type { Sandbox } from './support/sandbox.ts'
import { expect, test } from './support/test.ts'

const brief = {
  title: 'Loans',
  requirements: [
    { id: 'R1', text: 'A book can be lent' },
    { id: 'R2', text: 'Overdue loans are listed' },
  ],
  questions: [{ text: 'How long is a loan?', assumed: 'Three weeks' }],
  decisions: ['Dates are ISO strings'],
}
const step = (id: string, title: string, fields = {}) =>
  task(id, { title, writes: [`${id}.txt`], ...fields })
const types = step('types', 'Loan types', { covers: ['R1'] })
const store = step('store', 'Loan store', { dependsOn: ['types'], size: 'L' })
const route = step('route', 'Lend route', { reads: ['store.txt'] })

const serial = planOf(
  [types, store, route, step('docs', 'Manual', { dependsOn: ['route'] })],
  brief,
)
const parallel = planOf(
  [types, { ...store, size: 'M' }, { ...route, reads: [] }, step('seed', 'Sample data')],
  brief,
)

const answering = (heading: string, ...plans: Plan[]): Rule => ({
  match: { heading },
  turns: plans.map((plan): Turn => ({ end: { answer: plan } })),
})
const working: Rule = {
  match: { readOnly: false },
  turns: [{ steps: [{ write: '{{task}}.txt', content: 'done\n' }] }],
}

async function start(sandbox: Sandbox, rules: Rule[], brought?: Plan) {
  const repo = createRepository()
  const session = await sandbox.launch({ scenario: { rules: [...rules, working] } })
  await session.resize(1440, 860)
  const { runId } = await session.call('run.start', {
    repo: repo.root,
    spec: '# Loans',
    consent: true,
    brought: brought && { plan: brought, assumptions: ['Every task has size M.'] },
  })
  await session.page.getByRole('navigation').getByRole('button', { name: /Loans/ }).click()
  return { session, repo, runId, ...screenOf(session.page) }
}

function screenOf(page: Page) {
  return {
    page,
    panel: page.getByRole('complementary', { name: 'Review' }),
    score: page.getByRole('status', { name: 'Score' }),
    box: page.getByRole('textbox', { name: 'New constraint' }),
    card: (id: string) => page.locator(`[data-task="${id}"] > button`),
    edge: (from: string, to: string) => page.locator(`[data-edge="${from} ${to}"]`),
    button: (name: string | RegExp) => page.getByRole('button', { name, exact: true }),
  }
}

test('versions are explained and compared, and an older one is approved and run', async ({
  sandbox,
}) => {
  const padded = planOf([...serial.tasks, step('pad', 'Padding')], brief)
  const { page, session, repo, runId, panel, score, card, edge, button } = await start(sandbox, [
    answering('# Plan the work', serial),
    answering('# Refine the plan', padded, parallel),
  ])
  // The third version scores 67, so the budget runs out on a fourth that is no better.
  await expect(button(/v4 · discarded/)).toBeVisible()
  await expect(button('Approve and run')).toBeEnabled()
  await expect(score).toContainText(/^67.*threshold 70.*below/)
  await expect(panel).toContainText('No task covers R2')
  await expect(panel).toContainText('too few tasks have finished')

  await expect(card('store')).toContainText('was size L')
  await expect(card('seed')).toContainText('added')
  await expect(card('route')).toContainText('was wave 3')
  await expect(edge('store', 'route')).toHaveAttribute('data-kind', 'removed')
  await button(/1 dependency removed.*1 shrunk/).click()
  await expect(page.getByRole('list', { name: 'Dependencies removed' })).toHaveText(
    'Lend route no longer waits for Loan store',
  )
  await expect(page.getByRole('list', { name: 'Tasks removed' })).toHaveText('Manual')
  await expectAccessible(page)
  await page.getByLabel('Changes since').selectOption('Version 2')
  await expect(page.getByRole('list', { name: 'Tasks removed' })).toContainText('Padding')

  await panel
    .getByRole('region', { name: 'What costs points' })
    .getByRole('link', { name: 'Loan types' })
    .click()
  await expect(panel.getByRole('region', { name: 'Covers' })).toContainText('A book can be lent')
  await page.keyboard.press('Escape')

  await button(/v2 · discarded/).click()
  await expect(panel).toContainText('It scores higher but would finish no sooner.')
  await button(/v1 · first/).click()
  await expect(edge('store', 'route')).toHaveAttribute('data-kind', 'implied')
  await button('Approve version 1').click()

  await expect.poll(async () => (await session.call('run.get', { runId })).status).toBe('done')
  const { branch } = await session.call('run.get', { runId })
  expect(repo.git('diff', '--name-only', 'main', branch).split('\n')).toEqual([
    'docs.txt',
    'route.txt',
    'store.txt',
    'types.txt',
  ])

  await page.getByRole('tab', { name: 'Plan' }).click()
  await button('Outcome').click()
  const outcome = page.getByRole('region', { name: 'Predicted against actual' })
  await expect(outcome).toContainText(/No forecast.*4 changed/)
  await expect(outcome.getByRole('row', { name: /Manual/ })).toContainText('1 / 1')
  await expectAccessible(page)

  await button('New run from version 1').click()
  await expect(button('Approve and run')).toBeEnabled()
  await expect(panel).toContainText('going by 4 tasks finished on this machine')
})

test('a constraint and a changed answer refine the plan, and a stale answer is refused', async ({
  sandbox,
}) => {
  const obedient = planOf([types, store, { ...route, writes: ['lend.txt'] }], {
    ...brief,
    questions: [{ text: 'How long is a loan?', assumed: 'Ten days' }],
  })
  const { page, session, runId, panel, score, box, card, button } = await start(
    sandbox,
    [
      {
        match: { heading: '# Refine the plan' },
        turns: [{ end: { answer: obedient } }, { steps: [{ say: 'Hm.' }], end: 'hang' }],
      },
    ],
    parallel,
  )
  await box.fill('do not touch CI/CD')
  await expect(panel).toContainText('not enforced. No file or folder matches CI/CD.')
  await box.fill('do not touch readme.md')
  await expect(panel).toContainText('Enforced on README.md')
  await box.fill('do not touch route.txt')
  await expect(panel).toContainText('Enforced on route.txt')
  await box.press('Enter')
  await expect(panel.getByRole('alert')).toHaveText(
    'Task Lend route writes route.txt, but route.txt is protected.',
  )
  await expect(button('Approve and run')).toBeDisabled()
  await expect(panel).toContainText(/The plan cannot run. Task Lend route writes route.txt/)

  await page.getByRole('button', { name: /^do not touch route.txt enforced/ }).click()
  await page.getByLabel('Protected paths').fill('route.txt\n./vendor/**')
  await expectAccessible(page)
  await button('Save').click()
  await card('seed').click()
  await box.fill('ten books will do')
  await box.press('Enter')
  await card('store').click()
  await box.fill('keep it in memory')
  await expect(page.getByRole('checkbox', { name: 'Only for “Loan store”' })).toBeChecked()

  const { reviewId } = await session.call('run.get', { runId })
  await page.getByRole('textbox', { name: 'How long is a loan?' }).fill('Ten days')
  await button('Refine with your answer').click()
  await expect(card('route')).toContainText('lend.txt')
  await expect(score).toContainText(/^0/)
  await expect(box).toBeEmpty()
  await expect(page.getByRole('region', { name: 'Questions' })).toContainText('you answered')
  await expect(button('Approve and run')).toBeDisabled()
  await page.getByLabel('Where the constraint belongs').selectOption('Loan types')
  await expectAccessible(page)
  await button('Move it').click()
  await expect(button('Approve and run')).toBeEnabled()
  expect(sandbox.agentCalls()).toHaveLength(1)
  expect(sandbox.agentCalls()[0]?.prompt).toMatch(
    /`vendor\/\*\*`.*For the task "store": keep it in memory.*loan\? Answer: Ten days/s,
  )

  await box.fill('use UTC')
  await box.press('Enter')
  await expect(button('Approve and run')).toBeDisabled()
  await page.getByRole('textbox', { name: 'How long is a loan?' }).fill('A month')
  await box.press('ControlOrMeta+Enter')
  await button('Stop refining').click()
  await expect(page.getByRole('textbox', { name: 'How long is a loan?' })).toHaveValue('A month')
  await button('Restore the plan’s answer').click()
  await box.fill('no new packages')
  await button('Keep them without refining').click()
  await expect(button('Approve and run')).toBeEnabled()
  await box.press('ControlOrMeta+Enter')
  await button('Edit plan').click()
  await page.getByRole('textbox', { name: 'Description' }).press('ControlOrMeta+Enter')

  const stale = session.call('run.review', {
    runId,
    reviewId: reviewId!,
    answer: { action: 'approve' },
  })
  await expect(stale).rejects.toThrow('has been answered already')
  expect((await session.call('run.get', { runId })).status).toBe('review')

  await button('Reject').click()
  await page.getByRole('dialog').getByRole('button', { name: 'Reject' }).click()
  await expect(button('New run from version 2')).toBeVisible()
})

test('edits by mouse are scored at once, undone, and kept over a crash', async ({ sandbox }) => {
  const { page, session, runId, score, box, card, edge, button } = await start(sandbox, [], serial)
  await expect(score).toContainText(/^0/)
  await button('Edit plan').click()

  await page.locator('[data-connector="docs"]').dragTo(card('types'))
  await expect(page.getByRole('alert')).toContainText(
    'cycle: “Manual” already waits for “Loan types”',
  )
  await expect(button('Undo')).toBeDisabled()
  await button('Dismiss').click()

  await card('route').click()
  await edge('store', 'route').locator('[data-cut]').click()
  await expect(score).toContainText(/^67/)
  await page.locator('[data-connector="types"]').dragTo(card('route'))
  await expect(edge('types', 'route')).toHaveAttribute('data-kind', 'declared')
  await button('Undo').click()
  await expect(edge('types', 'route')).toHaveCount(0)
  await button('Undo').click()
  await expect(score).toContainText(/^0/)
  await button('Redo').click()

  await page.getByRole('textbox', { name: 'Writes' }).fill('../route.txt')
  await expect(card('route')).toContainText('invalid')
  await expect(button('Approve with edits')).toBeDisabled()
  await expectAccessible(page)
  await page.getByRole('textbox', { name: 'Writes' }).fill('route.txt')
  await button('Requirements').click()
  await page.getByRole('textbox', { name: 'Decision 1' }).fill('Dates are UTC')
  await expectAccessible(page)
  await box.fill('do not tou')
  await expect
    .poll(() => session.call('draft.get', { runId, key: 'plan-feedback' }))
    .toContain('do not tou')
  await session.kill()

  const again = await sandbox.launch()
  const after = screenOf(again.page)
  await expect(after.box).toHaveValue('do not tou')
  await expect(after.score).toContainText(/^67/)
  await after.box.fill('do not touch docs.txt')
  await expect(after.panel.getByRole('checkbox', { name: /^Only for/ })).not.toBeChecked()
  await after.box.press('Enter')
  await expect(after.button('Refine')).toBeDisabled()
  await after.button('Save as version 2').click()
  await expect(after.button('Edit plan')).toBeVisible()
  await expect(after.button('Refine')).toBeEnabled()
  await expect(after.card('docs')).toContainText('invalid')

  const file = join(sandbox.folder, 'plan.json')
  sandbox.native.answer(file)
  await after.button('Export the plan').click()
  await again.page.getByRole('menuitem', { name: 'Save as JSON…' }).click()
  await expect(again.page.getByText(`Saved ${file}`)).toBeVisible()
  const saved = (await again.call('run.plan', { runId })).versions[1]?.plan
  expect(saved).toEqual({
    ...serial,
    decisions: ['Dates are UTC'],
    tasks: serial.tasks.map((one) => ({ ...one, reads: [] })),
  })
  expect(JSON.parse(readFileSync(file, 'utf8'))).toEqual(saved)

  await again.call('run.review', {
    runId,
    reviewId: (await again.call('run.get', { runId })).reviewId!,
    answer: { action: 'edit', version: 1, plan: parallel },
  })
  await expect(after.card('seed')).toContainText('added')
  await expect(again.page.getByLabel('Changes since').locator(':checked')).toHaveText('Version 1')
  expect(sandbox.agentCalls()).toEqual([])
})

test('a plan is edited and approved by keyboard alone, in the smallest window', async ({
  sandbox,
}) => {
  const { page, session, runId, card, edge, button } = await start(sandbox, [], serial)
  const { keyboard } = page
  await session.resize(1024, 700)
  await expect(button('Approve and run')).toBeInViewport({ ratio: 1 })
  await keyboard.press('ControlOrMeta+e')
  await tabTo(card('types'))
  await keyboard.press('End')
  await expect(card('docs')).toBeFocused()
  await keyboard.press('ArrowLeft')
  await expect(card('route')).toBeFocused()
  await keyboard.press('Delete')
  await expect(card('route')).toHaveCount(0)
  await keyboard.press('ControlOrMeta+z')
  await expect(card('route')).toHaveCount(1)

  await tabTo(card('route'))
  await keyboard.press('Home')
  await tabTo(page.getByLabel('Task to wait for'))
  await keyboard.type('Manual')
  await tabTo(button('Add dependency'))
  await keyboard.press('Enter')
  await expect(page.getByRole('alert')).toContainText('That would close a cycle')

  await tabTo(button('Add task'))
  await keyboard.press('Enter')
  await expect(page.getByRole('textbox', { name: 'Title' })).toBeFocused()
  await keyboard.type('Overdue list')
  await tabTo(button('S'))
  await keyboard.press('Space')
  await tabTo(page.getByRole('combobox', { name: 'Agent' }))
  await keyboard.insertText('codex')
  await tabTo(page.getByLabel('Task to wait for'))
  await keyboard.type('Loan store')
  await tabTo(button('Add dependency'))
  await keyboard.press('Enter')
  await expect(edge('store', 'task-1')).toHaveCount(1)
  await tabTo(page.getByRole('checkbox', { name: /^R2/ }))
  await keyboard.press('Space')
  await expectAccessible(page)

  await keyboard.press('ControlOrMeta+Enter')
  await expect
    .poll(async () => (await session.call('run.plan', { runId })).running?.tasks.at(-1))
    .toMatchObject({
      title: 'Overdue list',
      size: 'S',
      agent: 'codex',
      dependsOn: ['store'],
      covers: ['R2'],
    })
})

test('a plan of 200 tasks is searched, seen whole, and scored for other numbers of agents', async ({
  sandbox,
}) => {
  const tasks = times(200, (n) =>
    step(`t${n}`, `Step <b>${n}</b>`, { dependsOn: n < 8 ? [] : [`t${n - 8}`] }),
  )
  const { page, panel, card, edge, button } = await start(
    sandbox,
    [],
    planOf(tasks, { title: 'Loans' }),
  )
  await expect(page.getByText('200 tasks in 25 waves')).toBeVisible()
  await expect(panel).toContainText('Every task has size M.')
  await button('Other numbers of agents').click()
  await button('Use 8 agents').click()
  await expect(panel.getByRole('row', { name: '8 100 8.0× in use' })).toBeVisible()

  await expect(card('t199')).toHaveCount(0)
  await page.keyboard.press('ControlOrMeta+f')
  await page.keyboard.type('t199.txt step')
  await expect(card('t199')).toBeInViewport()
  await expect(panel.getByRole('heading', { name: 'Step <b>199</b>' })).toBeVisible()

  await button('Fit the plan').click()
  for (const id of ['t0', 't199']) await expect(card(id)).toBeInViewport({ ratio: 1 })
  await expect(page.locator('[data-task]')).toHaveCount(200)
  await card('t0').click()
  await page.keyboard.press('ArrowDown')
  await expect(card('t1')).toBeFocused()
  await expectAccessible(page)
  await button('Zoom in').click()
  await expect(edge('t1', 't9')).toHaveCount(1)
  await expect(card('t1')).toBeInViewport()
})

test('the planner is watched while it explores, and cancelled', async ({ sandbox }) => {
  const { page, session, runId, button } = await start(sandbox, [
    {
      turns: [
        { steps: [{ say: 'I will read the manual first.' }, { read: 'README.md' }], end: 'hang' },
      ],
    },
  ])
  await expect(page.getByText('I will read the manual first.')).toBeVisible()
  await button('Cancel…').click()
  await page.getByRole('dialog').getByRole('button', { name: 'Cancel run' }).click()
  await expect.poll(async () => (await session.call('run.get', { runId })).status).toBe('cancelled')
  await expect(button('Cancel…')).toBeHidden()
})
