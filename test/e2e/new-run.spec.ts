import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Page } from '@playwright/test'
import { startGitHub } from '../support/github/server.ts'
import {
  commitOnBranch,
  createRepository,
  emptyRepository,
  writeFiles,
} from '../support/repository.ts'
import { expectAccessible } from './support/axe.ts'
import { openNewRun, runsIn, stateGraph } from './support/console.ts'
import { expect, test } from './support/test.ts'

async function dropFile(page: Page, path: string) {
  const cdp = await page.context().newCDPSession(page)
  const data = { items: [], files: [path], dragOperationsMask: 1 }
  for (const type of ['dragEnter', 'dragOver', 'drop'] as const) {
    await cdp.send('Input.dispatchDragEvent', { type, x: 500, y: 20, data })
  }
}

test('a spec comes from a file, a drop or an issue, and nothing typed is lost', async ({
  sandbox,
}) => {
  using github = await startGitHub()
  const repo = emptyRepository()
  repo.write({ 'README.md': '# Fresh\n' })
  const files = join(sandbox.folder, 'files')
  writeFiles(files, { 'chosen.md': '\ufeff# Chosen\r\n\r\n한 글\r\n', 'dropped.md': '# Dropped\n' })

  const session = await sandbox.launch({
    scenario: {
      accounts: { codex: { signedIn: false } },
      rules: [{ turns: [{ steps: [{ write: 'note.txt', content: 'Noted.\n' }] }] }],
    },
    env: github.env,
  })
  const { page } = session
  const { dialog, repository, spec, start } = await openNewRun(page)

  sandbox.native.answer(repo.root, join(files, 'dropped.md'), join(files, 'chosen.md'))
  await dialog.getByRole('button', { name: 'Choose a folder' }).click()
  await start.click()
  await expect(dialog.getByRole('alert')).toContainText('no commits yet')
  await dialog.getByRole('button', { name: 'Make the first commit' }).click()
  await expect(dialog.getByLabel('Base branch')).toHaveValue('main')
  await expect(dialog).not.toContainText('no commits')
  await expect(dialog).toContainText(/Codex.* is not signed in/)
  expect(repo.git('ls-tree', '--name-only', 'main')).toBe('README.md')
  await expect(dialog).toContainText('No checks: work will land without being tested.')

  await spec.fill('Half a thought')
  await dialog.getByRole('button', { name: 'From a file' }).click()
  await expect(spec).toHaveValue(/^# Dropped/)
  await dialog.getByRole('button', { name: 'From a file' }).click()
  await expect(spec).toHaveValue(/^# Chosen\n\n한 글/)
  await dialog.getByRole('button', { name: 'Bring back the earlier text' }).click()
  await page.keyboard.press('Escape')
  await page.reload()
  await openNewRun(page)
  await expect(spec).toHaveValue('Half a thought')
  await expect(repository).toHaveValue(repo.root)

  await page.keyboard.press('Escape')
  await dropFile(page, join(files, 'dropped.md'))
  await expect(spec).toHaveValue(/^# Dropped/)
  github.host(repo).issues.push({ title: 'From the tracker', body: 'Details.' })
  await dialog.getByRole('button', { name: 'From a GitHub issue' }).click()
  await page.keyboard.type('1\n')
  await expect(spec).toHaveValue(/From the tracker\s+Details\./)

  await dialog.getByRole('button', { name: 'Quick', exact: true }).click()
  await start.click()
  await expect(stateGraph(page)).toHaveAccessibleName(/now at finish/)
  await expect(page.getByRole('main').getByText('No checks', { exact: true }).first()).toBeVisible()
  expect(sandbox.agentCalls()).toMatchObject([{ readOnly: false }])

  await openNewRun(page)
  await expect(spec).toHaveValue('')
  await dialog.getByRole('button', { name: 'Recent repositories' }).click()
  await expect(page.getByRole('menuitem')).toHaveText([repo.root])
})

test('a brought plan starts with the base, settings and commands that were shown', async ({
  sandbox,
}) => {
  const repo = createRepository({
    'downbeat.json': '{ "checks": ["git --version"] }',
    'plan.md': 'First write a, and then b.',
  })
  const dev = commitOnBranch(repo, 'dev', { 'dev.txt': 'dev\n' })
  const tasks = join(sandbox.folder, 'tasks.md')
  writeFileSync(
    tasks,
    '# Tasks\n\n- [x] T001 Set up\n- [ ] T002 Write src/a.js\n- [ ] T003 Write src/b.js\n',
  )
  const session = await sandbox.launch()
  const { page } = session
  const { dialog, repository, spec, consent, start } = await openNewRun(page)

  await repository.fill(repo.root)
  await spec.fill('Two files')
  await dialog.getByLabel('Base branch').selectOption('dev')
  await expect(dialog).toContainText(`at ${dev.slice(0, 7)}`)
  await dialog.getByRole('button', { name: 'Bring my own' }).click()
  await dialog.getByLabel('Plan file', { exact: true }).fill(join(repo.root, 'plan.md'))
  await start.click()
  await expect(dialog.getByRole('alert')).toContainText('Let the planner convert this plan')
  await dialog.getByLabel('Have the planner convert this plan').check()
  await start.click()
  await expect(dialog.getByRole('alert')).toContainText('allow them to run')
  await dropFile(page, tasks)
  await expect(dialog).toContainText('Read 2 tasks.')
  await expect(dialog).toContainText('Left out 1 task marked as done.')
  await dialog.getByLabel('Include tasks that are already done').check()
  await expect(dialog).toContainText('Read 3 tasks.')
  await dialog.getByRole('button', { name: 'Settings for this run' }).click()
  await page.getByLabel('Agents at once').fill('2')
  await page.keyboard.press('Escape')
  await expect(dialog).toContainText('Claude · 2 agents')

  await consent.check()
  repo.write({ 'downbeat.json': '{ "checks": ["git status"] }' })
  await start.click()
  await expect(dialog.getByRole('alert')).toContainText('allow them to run')
  const checks = dialog.getByLabel('Checks', { exact: true })
  await expect(checks).toHaveValue('git status')
  await expect(consent).not.toBeChecked()
  await expectAccessible(page)

  await checks.fill('git status\n\n git log -1 --format=%H ')
  await dialog.getByRole('button', { name: /^More:/ }).click()
  const testCommand = dialog.getByLabel('Test command')
  await testCommand.fill('node --test')
  await consent.check()
  await start.click()
  await expect(dialog.getByRole('alert')).toContainText('must hold {files}')
  await testCommand.fill('node --test {files}')
  await start.click()
  await expect(runsIn(page, 'Needs you')).toHaveCount(1)
  const { runs, settings } = await session.call('overview', {})
  expect(await session.call('run.get', { runId: runs[0]!.id })).toMatchObject({
    base: { branch: 'dev', commit: dev },
    settings: { agents: 2 },
    commands: {
      checks: ['git status', 'git log -1 --format=%H'],
      testCommand: 'node --test {files}',
    },
  })
  expect(settings.run.agents).toBe(4)
  expect(sandbox.agentCalls()).toEqual([])

  await page.getByRole('tab', { name: 'Spec' }).click()
  const preflight = page.getByRole('complementary', { name: 'Preflight' })
  await expect(preflight).toContainText('The checks pass on the base commit.')
  await preflight.getByRole('button', { name: 'git log' }).click()
  await expect(page.getByRole('region', { name: 'Output' })).toContainText(dev)
})
