import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Page } from '@playwright/test'
import { planSchema } from '../../src/shared/plan/schema.ts'
import { createRepository } from '../support/repository.ts'
import { expectAccessible } from './support/axe.ts'
import { perform, runsIn, stateGraph } from './support/console.ts'
import type { Session } from './support/session.ts'
import { expect, test } from './support/test.ts'

const write = { write: '{{task}}.txt', content: 'Written.\n' }

function startAtReview(session: Session, repo: string, title: string, spec = title) {
  const plan = planSchema.parse({ title, tasks: [{ id: 'only', title, writes: ['only.txt'] }] })
  return session.call('run.start', {
    repo,
    spec,
    brought: { plan, assumptions: [] },
    consent: true,
  })
}

async function fromRunMenu(page: Page, item: string) {
  await page.getByRole('button', { name: 'Run menu' }).click()
  await page.getByRole('menuitem', { name: item }).click()
}

test('the first start says what is missing, and settings outlive a restart', async ({
  sandbox,
}) => {
  const { page } = await sandbox.launch({
    scenario: { rules: [], accounts: { claude: { signedIn: false } } },
    env: { DOWNBEAT_CODEX_BIN: join(sandbox.folder, 'no-codex') },
  })
  const clis = page.getByRole('region', { name: 'Agent CLIs' }).getByRole('listitem')
  await expect(clis).toHaveText([/Claude.*signed out/, /Codex.*not found/])
  await expect(page.getByRole('button', { name: 'Watch the demo' })).toBeVisible()
  await expectAccessible(page)
  sandbox.script({ rules: [] })
  await page.getByRole('button', { name: 'Look again' }).click()
  await expect(clis.first()).toContainText('ready')

  await page.keyboard.press('ControlOrMeta+,')
  await page.getByLabel('Let Codex go into paid overage').check()
  await expectAccessible(page)
  await page.getByRole('tab', { name: 'Agents' }).click()
  await page.getByLabel('Model').fill('opus')
  await page.getByLabel('Agents at once').fill('0')
  await expect(page.getByRole('alert')).toHaveText(
    'Not saved. Give a whole number from 1 up to 64.',
  )
  await expectAccessible(page)
  await page.getByRole('tab', { name: 'Running' }).click()
  await page.getByLabel('Scheduling').selectOption('Strict waves')
  await page.getByLabel('Pause after each wave').check()
  await page.getByLabel('Minutes for a check').fill('7.5')
  await page.keyboard.press('Escape')

  await page.getByRole('separator', { name: 'Resize the list of runs' }).press('ArrowRight')
  await expect(page.getByRole('navigation')).not.toHaveCSS('width', '232px')
  const { width } = (await page.getByRole('navigation').boundingBox())!
  await page.keyboard.press('ControlOrMeta+k')
  await expect(page.getByRole('option').first()).toBeVisible()
  await expectAccessible(page)
  await page.keyboard.press('Escape')
  await perform(page, 'Use the dark theme')
  await expect(page.locator('body')).toHaveCSS('background-color', 'rgb(14, 16, 19)')

  const again = await sandbox.relaunch()
  await expect(again.page.locator('body')).toHaveCSS('background-color', 'rgb(14, 16, 19)')
  expect((await again.page.getByRole('navigation').boundingBox())!.width).toBeCloseTo(width, -0.5)
  expect((await again.call('overview', {})).settings).toMatchObject({
    billing: { claude: { allowOverage: false }, codex: { allowOverage: true } },
    run: {
      agent: 'claude:opus',
      agents: 4,
      scheduling: 'waves',
      pauseAfterWave: true,
      checkTimeoutMinutes: 7.5,
    },
  })
})

test('a run is steered from its header and its banner', async ({ sandbox }) => {
  const repo = createRepository()
  const release = join(sandbox.folder, 'release')
  const turns = [
    { end: { limit: { resetsIn: 1800 } } },
    { steps: [{ waitFor: release }, write], quota: { fiveHour: 0.62, weekly: 0.2 } },
  ]
  const session = await sandbox.launch({ scenario: { rules: [{ turns }] } })
  const { page } = session
  const { runId } = await startAtReview(session, repo.root, 'Steer me')
  const run = () => session.call('run.get', { runId })

  await fromRunMenu(page, 'Run this first')
  await expect(page.getByText('Runs first')).toBeVisible()
  await fromRunMenu(page, 'Settings for this run')
  await page.getByLabel('Effort').selectOption('High')
  await expect.poll(async () => (await run()).settings.effort).toBe('high')
  await page.getByRole('tab', { name: 'Planning' }).click()
  await expect(page.getByLabel('Score threshold')).toBeDisabled()
  await page.getByRole('button', { name: 'Done' }).click()
  await page.getByRole('button', { name: /^Approve/ }).click()

  const banner = page.getByRole('status').filter({ hasText: 'limit is reached' })
  await expect(banner.getByRole('timer')).toHaveText(/at \d\d:\d\d, in (29|30|31) min$/)
  const quota = page.getByRole('region', { name: 'Quota', exact: true })
  await expect(quota).toContainText(/resets .*\d\d:\d\d/)
  await expectAccessible(page)
  await banner.getByRole('button', { name: 'Resume now' }).click()
  await expect.poll(() => sandbox.agentCalls()).toMatchObject([{}, { resumed: true }])

  await page.getByRole('button', { name: 'Pause', exact: true }).click()
  await expect.poll(async () => (await run()).status).toBe('paused')
  writeFileSync(release, '')
  await page.getByRole('button', { name: 'Resume', exact: true }).first().click()
  await expect(stateGraph(page)).toHaveAccessibleName(/now at finish/)
  await expect(banner).toBeHidden()
  await expect(quota).toContainText(/62% of 5-hour.*subscription · read /)

  const moved = repo.commit({ 'later.txt': 'Later.\n' })
  const { branch } = await run()
  await fromRunMenu(page, 'Update from base')
  await expect.poll(() => repo.git('merge-base', 'main', branch)).toBe(moved)
})

test('a failing base, a limit and a failed task each offer a way on', async ({ sandbox }) => {
  const replanned = { title: 'Stuck', tasks: [{ id: 'smaller', title: 'A smaller step' }] }
  const rules = [
    { match: { readOnly: true }, turns: [{ end: { answer: replanned } }] },
    { match: { provider: 'claude' as const }, turns: [{ end: { limit: { resetsIn: 1800 } } }] },
    { turns: [{ end: { fail: 'It is too much.' } }] },
  ]
  const repo = createRepository({ 'downbeat.json': '{ "checks": ["git show no-such-commit"] }' })
  const session = await sandbox.launch({ scenario: { rules } })
  const { page } = session
  await session.call('settings.update', { patch: { run: { waveRetryLimit: 0, planner: 'codex' } } })
  await startAtReview(session, repo.root, 'Stuck')

  await page.getByRole('button', { name: 'Show output' }).click()
  await expect(page.getByRole('region', { name: 'Output' })).toContainText('unknown revision')
  await page.keyboard.press('Escape')
  await page.getByRole('button', { name: /^Go on without/ }).click()
  await expect(page.getByRole('button', { name: 'Show output' })).toBeHidden()
  await page.getByRole('button', { name: /^Approve/ }).click()
  await page.getByRole('button', { name: 'Continue on Codex' }).click()
  await expect(stateGraph(page)).toHaveAccessibleName(/now at fail, broken/)
  expect(sandbox.agentCalls().at(-1)).toMatchObject({ provider: 'codex', task: 'only' })

  await fromRunMenu(page, 'Re-plan')
  await page.getByLabel('Note to the planner').fill('Take smaller steps.')
  await page.keyboard.press('ControlOrMeta+Enter')
  await expect(stateGraph(page)).toHaveAccessibleName(/now at review/)
  await expect(page.getByRole('tabpanel').first()).toContainText('A smaller step')
  expect(sandbox.agentCalls().at(-1)?.prompt).toContain('Take smaller steps.')
})

test('history names who decided, and runs are repeated, found, archived, deleted and queued', async ({
  sandbox,
}) => {
  const repo = createRepository()
  const session = await sandbox.launch()
  const { page } = session
  await startAtReview(session, repo.root, 'Dark mode', 'A palette for owls.')
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('Dark mode')
  await startAtReview(session, repo.root, 'CSV export')
  await expect(runsIn(page, 'Needs you')).toHaveCount(2)

  await fromRunMenu(page, 'Cancel run')
  await page.getByRole('dialog').getByRole('button', { name: 'Cancel run' }).click()
  await expect(runsIn(page, 'Finished')).toContainText('Dark mode')
  await page.keyboard.press('ControlOrMeta+5')
  await page.getByRole('button', { name: 'Decisions' }).click()
  const trail = page.getByRole('region', { name: 'Audit trail' }).getByRole('listitem')
  await expect(trail.filter({ hasText: /cancel/i })).toContainText('You, in the console')
  await page.reload()
  await expect(page.getByRole('tab', { name: 'History', selected: true })).toBeVisible()
  await expect(trail.first()).toBeVisible()
  await expectAccessible(page)

  const record = join(sandbox.folder, 'record.jsonl')
  sandbox.native.answer(record)
  await fromRunMenu(page, 'Export')
  await expect(page.getByText(`Saved ${record}`)).toBeVisible()
  expect(readFileSync(record, 'utf8')).toContain('Dark mode')

  await fromRunMenu(page, 'Archive run')
  await expect(runsIn(page, 'Finished')).toHaveCount(0)
  await page.getByRole('button', { name: 'Run again from version 1' }).click()
  await expect(runsIn(page, 'Needs you')).toHaveText([/Dark mode/, /CSV export/])
  await expect(stateGraph(page)).toHaveAccessibleName(/now at review/)
  await expect(runsIn(page, 'Archived')).toHaveCount(0)
  expect(sandbox.agentCalls()).toEqual([])

  await page.keyboard.press('ControlOrMeta+j')
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('CSV export')
  await page.keyboard.press('ControlOrMeta+Shift+f')
  await page.keyboard.type('owls')
  await expect(runsIn(page, 'Needs you')).toHaveText([/Dark mode/])
  await expect(runsIn(page, 'Archived')).toHaveCount(1)
  for (const key of ['ArrowDown', 'ArrowDown', 'Enter']) await page.keyboard.press(key)

  await fromRunMenu(page, 'Delete run')
  await expect(page.getByRole('region', { name: 'What goes' })).toBeVisible()
  await expectAccessible(page)
  await page.getByRole('dialog').getByRole('button', { name: 'Delete run' }).click()
  await expect(runsIn(page, 'Archived')).toHaveCount(0)
  await expect.poll(async () => (await session.call('overview', {})).runs).toHaveLength(2)

  await page.getByLabel('Search runs').fill('')
  await runsIn(page, 'Needs you').filter({ hasText: 'Dark mode' }).click()
  await fromRunMenu(page, 'Choose when the run starts')
  await page.getByLabel('Start at').fill('teatime')
  await expect(page.getByRole('dialog')).toContainText('cannot be read as a time')
  await page.getByLabel('Start at').fill('2099-01-31 22:00')
  await expect(page.getByRole('dialog')).toContainText('Sat 31 Jan 2099 at 22:00')
  await page.getByRole('button', { name: 'Save' }).click()
  await page.getByRole('button', { name: 'Approve and queue' }).click()
  await expect(runsIn(page, 'Queue')).toHaveText([/Dark modeStarts on Sat 31 Jan/])
  await runsIn(page, 'Needs you').click()
  await fromRunMenu(page, 'Choose when the run starts')
  await page.getByLabel('Start after').selectOption('Dark mode')
  await page.getByRole('button', { name: 'Save' }).click()
  await expect(page.getByRole('dialog')).toBeHidden()

  await perform(page, 'Show the overview')
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('1 run needs you · 2 queued')
  const queue = page.getByRole('main').getByRole('region', { name: 'Queue' }).getByRole('listitem')
  const handle = queue.getByRole('button', { name: 'Move Dark mode down' })
  await handle.press('Enter')
  await expect(queue).toHaveText([/CSV export.*31 Jan/, /Dark mode.*CSV export.*in review/])
  await expect(handle).toBeFocused()
  await page.keyboard.press('Alt+ArrowUp')
  await expect(queue).toHaveText([/Dark mode.*31 Jan/, /CSV export.*after “Dark mode”/])
  await expectAccessible(page)
  await page.reload()
  await expect(queue).toHaveCount(2)
})

test('markup, script and escape codes in a title and a spec show as text', async ({ sandbox }) => {
  const title = '<img src=x onerror="window.hacked=1"> <b>bold</b>'
  const spec = [
    '<script>window.hacked = 1</script>',
    'Colour: \u001b[31mred',
    '![pixel](https://tracker.invalid/pixel.png)',
    '[script](javascript:window.hacked=1) [file](file:///notes.txt) [docs](https://docs.invalid/a)',
  ].join('\n\n')
  const session = await sandbox.launch()
  const { page } = session
  const remote: string[] = []
  page.on('request', (request) => /^https?:/.test(request.url()) && remote.push(request.url()))
  await startAtReview(session, createRepository().root, title, spec)

  await expect(page.getByRole('heading', { level: 1 })).toHaveText(title)
  await expect(runsIn(page, 'Needs you')).toContainText(title)
  await page.getByRole('tab', { name: 'Spec' }).click()
  const article = page.getByRole('article', { name: 'Spec' })
  await expect(article).toContainText('<script>window.hacked = 1</script>')
  await expect(article).toContainText('Colour: ␛[31mred')
  await expect(article.getByRole('link')).toHaveText(['[image: pixel]', 'docs'])
  await expectAccessible(page)

  await article.getByRole('link', { name: 'docs' }).click()
  await expect
    .poll(() => sandbox.native.uses('openExternal'))
    .toEqual([{ url: 'https://docs.invalid/a' }])
  await expect(page.locator('body img, body script, body b')).toHaveCount(0)
  expect(await page.evaluate('window.hacked')).toBeUndefined()
  expect(remote).toEqual([])
})
