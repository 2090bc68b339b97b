import { mkdirSync, readdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { execa } from 'execa'
import { checkoutState, createRepository } from '../support/repository.ts'
import { judged, reviewsOf } from '../support/review.ts'
import { openNewRun, perform, runsIn, stateGraph, tabTo } from './support/console.ts'
import { expect, test } from './support/test.ts'

const tasks = ['sum', 'minus'].map((id, at) => ({
  id,
  title: `Add ${id}`,
  writes: [`${id}.txt`, `${id}.test.js`],
  dependsOn: at === 0 ? [] : ['sum'],
  acceptance: [`${id}.txt exists`],
}))
const implement = {
  steps: [
    { write: '{{task}}.txt', content: '{{task}}\n' },
    { write: '{{task}}.test.js', content: "require('node:fs').accessSync('{{task}}.txt')\n" },
  ],
}
const met = {
  id: 'R1',
  verdict: 'met',
  note: 'Both are there.',
  places: [{ path: 'sum.txt', line: 1 }],
}
const plan = {
  title: 'Arithmetic',
  summary: 'Two tasks.',
  requirements: [{ id: 'R1', text: 'Both files exist' }],
  tasks: tasks.map((task) => ({ ...task, covers: ['R1'] })),
}
const scenario = {
  rules: [
    reviewsOf('*', judged(['met'])),
    {
      match: { heading: '# Closing report' },
      turns: [{ end: { answer: { requirements: [met] } } }],
    },
    { match: { task: '*' }, turns: [implement] },
    { turns: [{ end: { answer: plan } }] },
  ],
}

test('a spec becomes a tested branch and is merged, by keyboard alone', async ({ sandbox }) => {
  const commands = { checks: ['node --test'], testCommand: 'node --test {files}' }
  const repo = createRepository({ 'downbeat.json': JSON.stringify(commands) })
  const untouched = checkoutState(repo.root)
  const { page } = await sandbox.launch({ scenario, asNewUser: true })
  const { keyboard } = page

  const form = await openNewRun(page)
  await expect(form.repository).toBeFocused()
  await keyboard.insertText(repo.root)
  await tabTo(form.spec)
  await keyboard.insertText('# Arithmetic')
  await expect(form.dialog.getByLabel('Checks', { exact: true })).toHaveValue('node --test')
  await tabTo(form.consent)
  await keyboard.press('Space')
  await keyboard.press('ControlOrMeta+Enter')

  await expect(runsIn(page, 'Needs you')).toContainText('Arithmetic')
  await expect(stateGraph(page)).toHaveAccessibleName(/now at review, waiting/)
  await expect(page.getByRole('button', { name: /^Approve/ })).toBeEnabled()
  await keyboard.press('ControlOrMeta+Enter')

  await expect(page.getByRole('tab', { name: 'Waves', selected: true })).toBeVisible()
  await expect(stateGraph(page)).toHaveAccessibleName(/now at finish, done/)
  await expect(stateGraph(page)).toContainText('dispatch ×2')
  await expect(runsIn(page, 'Finished')).toHaveCount(1)
  expect(checkoutState(repo.root)).toEqual(untouched)

  await keyboard.press('ControlOrMeta+4')
  await expect(page.getByRole('main')).toContainText(
    '2 of 2 landed tasks had tests that fail without',
  )
  await expect(page.getByRole('main')).toContainText(
    '2 of 2 landed tasks had an independent review',
  )

  const branch = repo.git('branch', '--list', 'downbeat/*', '--format=%(refname:short)')
  await expect(page.getByRole('main')).toContainText(`main → ${branch}`)
  const clone = join(sandbox.folder, 'clone')
  repo.git('clone', '--quiet', '--branch', branch, '.', clone)
  const { stdout } = await execa('node', ['--test', '--test-reporter=tap'], { cwd: clone })
  expect(stdout).toMatch(/^# pass 2\n# fail 0$/m)

  await keyboard.press('ControlOrMeta+3')
  await expect(page.getByRole('button', { name: 'Merge into main' })).toBeEnabled()
  await perform(page, 'Merge into the base branch')
  await expect(runsIn(page, 'Finished')).toContainText('Merged')
  expect(repo.git('rev-parse', 'main^{tree}')).toBe(repo.git('rev-parse', `${branch}^{tree}`))
  expect(repo.git('status', '--porcelain')).toBe('')
})

test('quitting at review and reopening shows the same review, with no new planner call', async ({
  sandbox,
}) => {
  const repo = createRepository()
  const tasks = ['Parse the file', 'Print the table'].map((title, n) => ({
    id: `t${n}`,
    title,
    writes: [`${n}.txt`],
  }))
  const plan = { title: 'Tables', summary: 'Two tasks.', tasks }
  const first = await sandbox.launch({
    scenario: { rules: [{ turns: [{ end: { answer: plan } }] }] },
  })
  const { runId } = await first.call('run.start', {
    repo: repo.root,
    spec: 'Tables',
    consent: true,
  })
  await expect(first.page.getByRole('button', { name: /^Approve/ })).toBeEnabled()
  const { reviewId } = await first.call('run.get', { runId })
  expect(sandbox.agentCalls()).toHaveLength(1)

  const second = await sandbox.relaunch()
  await expect(second.page.getByRole('button', { name: /^Approve/ })).toBeEnabled()
  for (const { title } of tasks)
    await expect(second.page.getByRole('tabpanel').first()).toContainText(title)
  expect(await second.call('run.get', { runId })).toMatchObject({ status: 'review', reviewId })
  expect(sandbox.agentCalls()).toHaveLength(1)
})

test('bad input gets a clear message and leaves nothing behind', async ({ sandbox }) => {
  const repo = createRepository()
  const plainFolder = join(sandbox.folder, 'plain')
  mkdirSync(plainFolder)
  const cyclic = join(sandbox.folder, 'cyclic.json')
  const task = (id: string, other: string) => ({ id, title: id, dependsOn: [other] })
  writeFileSync(cyclic, JSON.stringify({ tasks: [task('hen', 'egg'), task('egg', 'hen')] }))
  const session = await sandbox.launch({
    scenario: { rules: [], accounts: { codex: { signedIn: false } } },
    env: { DOWNBEAT_CLAUDE_BIN: join(sandbox.folder, 'no-claude') },
  })
  const { page } = session
  const form = await openNewRun(page)
  const expectRefusal = async (message: RegExp) => {
    await form.start.click()
    await expect(form.dialog.getByRole('alert').last()).toHaveText(message)
  }

  await expectRefusal(/Choose a repository/)
  await form.repository.fill(plainFolder)
  await expectRefusal(/is not a git repository/)
  await form.repository.fill(repo.root)
  await form.spec.fill(' \n')
  await expectRefusal(/The spec is empty/)

  await form.spec.fill('Add a table.')
  await form.dialog.getByRole('button', { name: 'Bring my own' }).click()
  await form.dialog.getByRole('textbox', { name: 'Plan file' }).fill(cyclic)
  await expectRefusal(/hen.*egg|egg.*hen/)

  await form.dialog.getByRole('button', { name: 'Draft one' }).click()
  await expectRefusal(/Claude.*(not found|not installed|DOWNBEAT_CLAUDE_BIN)/)
  await form.dialog.getByRole('button', { name: 'Settings for this run' }).click()
  await page.getByLabel('Agent', { exact: true }).selectOption('Codex')
  await page.getByRole('button', { name: 'Done' }).click()
  await expectRefusal(/codex login/)

  await expect(form.spec).toHaveValue('Add a table.')
  expect((await session.call('overview', {})).runs).toEqual([])
  expect(sandbox.agentCalls()).toEqual([])
  expect(repo.git('for-each-ref', '--format=%(refname)')).toBe('refs/heads/main')
  expect(repo.git('worktree', 'list').split('\n')).toHaveLength(1)
  expect(readdirSync(plainFolder)).toEqual([])
})
