import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Locator, Page } from '@playwright/test'
import { createRepository } from '../support/repository.ts'
import { expectAccessible } from './support/axe.ts'
import { gate, plays, startPlan } from './support/fleet.ts'
import { expect, test } from './support/test.ts'

const write = (path: string, content = 'ok\n') => ({ write: path, content })
const task = (id: string, title: string, dependsOn: string[] = []) => ({
  id,
  title,
  dependsOn,
  writes: [`${id}.txt`],
})

/** The texts within `area` that are wider than the room that they have. */
const cutOff = (area: Locator) =>
  area.locator('.truncate').evaluateAll((elements) =>
    elements.flatMap((element) => {
      const room = element.clientWidth
      if (element.tagName !== 'SELECT') return element.scrollWidth > room ? element.textContent : []
      element.style.width = 'max-content'
      const wanted = element.clientWidth
      element.style.width = ''
      return wanted > room ? element.textContent : []
    }),
  )

function screen(page: Page) {
  const inspector = page.getByRole('region', { name: 'Task inspector' })
  return {
    inspector,
    log: inspector.getByRole('log'),
    row: (title: string) =>
      page.getByRole('listbox', { name: 'Tasks' }).getByRole('option', { name: title }),
    tab: (name: string) => inspector.getByRole('tab', { name }).click(),
    press: (name: string) => inspector.getByRole('button', { name, exact: true }).click(),
  }
}

test('a run is watched from its first edit to its last landing', async ({ sandbox }) => {
  const [reading, repairing] = [gate(sandbox, 'reading'), gate(sandbox, 'repairing')]
  const markup = '<img src=x onerror="window.ran = true"><script>window.ran = true</script>'
  const session = await sandbox.launch({
    scenario: {
      rules: [
        plays(
          'parser',
          {
            steps: [
              { say: 'The needle is at the very top.' },
              { emit: 3000 },
              { say: `A long story. ${'And so on. '.repeat(2000)}` },
              { read: 'README.md' },
              { read: 'check.sh' },
              write('parser.txt', 'broken\n'),
              write('extra.txt'),
              { run: 'echo from the shell' },
              { say: `**Bold** \x1b[31mred ${markup} ![pixel](https://example.invalid/p.png)` },
              reading.step,
              { say: 'Written while you read.' },
            ],
          },
          { steps: [repairing.step, write('parser.txt')] },
        ),
        plays('docs', { steps: [write('docs.txt')] }),
      ],
    },
  })
  const { page } = session
  const requests: string[] = []
  page.on('request', (request) => requests.push(request.url()))
  const repo = createRepository({
    'README.md': '# Sample\n',
    'check.sh': 'if grep -qs broken parser.txt; then echo "the parser is broken"; exit 1; fi\n',
  })
  const run = await startPlan(session, {
    repo: repo.root,
    commands: { checks: ['sh check.sh'] },
    plan: {
      title: 'Parse it',
      tasks: [task('parser', 'The parser'), task('docs', 'The <b>manual</b>', ['parser'])],
    },
  })
  const { inspector, log, row, tab, press } = screen(page)

  await test.step('a waiting task says what for', async () => {
    await expect(row('The <b>manual</b>')).toContainText('The parser')
    await expect(page.getByText('0 of 2 landed', { exact: true })).toBeVisible()
  })

  await test.step('the transcript follows the agent, and its markup stays text', async () => {
    await expect(log.getByText(markup)).toBeInViewport()
    await expect(log.locator('strong')).toHaveText('Bold')
    await expect(log.getByRole('link', { name: '[image: pixel]' })).toBeVisible()
    expect(await log.textContent()).not.toContain('\x1b')
    await expect(log.locator('img, script')).toHaveCount(0)
    expect(await page.evaluate('window.ran')).toBeUndefined()
    expect(await log.locator('[data-index]').count()).toBeLessThan(60)
    await expectAccessible(page)
  })

  await test.step('tool calls expand', async () => {
    await log.getByRole('button', { name: 'echo from the shell' }).click()
    await expect(log.getByText('from the shell', { exact: true })).toBeVisible()
    await press('Read 2 files')
    await expect(log.getByRole('button', { name: 'check.sh' })).toBeVisible()
  })

  await test.step('search reaches what the window does not hold', async () => {
    await page.keyboard.press('ControlOrMeta+f')
    await page.keyboard.type('needle')
    await page.keyboard.press('Enter')
    await expect(log.getByText('The needle is at the very top.')).toBeInViewport()
    await expect(inspector.getByText('1 of 1')).toBeVisible()
    await press('Follow')
    await expect(log.getByText(markup)).toBeInViewport()
  })

  await test.step('a message that is cut for display opens the log that holds all of it', async () => {
    await press('Open the log')
    await expect.poll(() => sandbox.native.uses('openPath')).toHaveLength(1)
    expect(readFileSync(sandbox.native.uses('openPath')[0].path, 'utf8')).toContain(
      'And so on. '.repeat(1999),
    )
  })

  await test.step('following yields to scrolling, and earlier pages are read', async () => {
    await log.focus()
    await expect(async () => {
      await page.keyboard.press('Home')
      await expect(log.getByText(/^event 2[0-4]\d\d at/).first()).toBeVisible({ timeout: 400 })
    }).toPass({ intervals: [0] })
    await expect(inspector.getByRole('button', { name: 'Follow' })).toBeVisible()
    await page.keyboard.press('End')
    await expect(log.getByText(markup)).toBeInViewport()
  })

  await test.step('the prompt is the one that was sent, and the diff is the work so far', async () => {
    await tab('Prompt')
    await expect(inspector.locator('pre')).toHaveText(sandbox.agentCalls()[0].prompt)
    await tab('Diff')
    await expect(inspector.getByText('broken', { exact: true })).toBeVisible()
    await press('Open worktree')
    await expect
      .poll(() => sandbox.native.uses('openPath').at(-1))
      .toEqual({ path: sandbox.agentCalls()[0].cwd })
  })

  await test.step('a failed check and its repair are shown', async () => {
    reading.open()
    await expect(row('The parser in wave 1')).toContainText('repair 1 of 3')
    await expect(
      row('The parser in wave 1').locator('[data-span=failed-check]').first(),
    ).toBeVisible()
    await expect(inspector.getByText('Not declared in the plan: extra.txt')).toBeVisible()
    await tab('Checks')
    await expect(inspector.getByText('the parser is broken')).toBeVisible()
    await expectAccessible(page)
    await inspector.getByRole('button', { name: /checks failed.*repair now/ }).click()
    await expect(page.getByRole('dialog')).toContainText('repair')
    await page.keyboard.press('Escape')
    await tab('Transcript')
    await inspector.getByLabel('Call').selectOption({ index: 0 })
    expect.soft(await cutOff(inspector.getByLabel('Call').locator('..'))).toEqual([])
    await expect(log.getByText('Written while you read.')).toBeInViewport()
  })

  await test.step('the keyboard walks the timeline, and the graph is live', async () => {
    await page.getByRole('listbox', { name: 'Tasks' }).press('ArrowDown')
    await expect(inspector.getByRole('heading')).toHaveText('The <b>manual</b>')
    await page.getByRole('button', { name: 'Graph', exact: true }).click()
    await expect(page.locator('[data-task=docs]')).toContainText('queued')
    repairing.open()
    await run.until('done')
    await expect(page.locator('[data-task=docs]')).toContainText('landed')
    await expectAccessible(page)
  })

  await test.step('a task is undone, and the run is forked and compared', async () => {
    const dialog = page.getByRole('dialog')
    await inspector.getByRole('button', { name: 'Undo' }).click()
    await dialog.getByRole('button', { name: 'Undo task' }).click()
    await expect(page.getByRole('main').getByText('1 of 2 landed, 1 undone')).toBeVisible()
    await page.getByRole('button', { name: 'Run menu' }).click()
    await page.getByRole('menuitem', { name: 'Fork from a wave' }).click()
    await dialog.getByRole('button', { name: 'Fork run' }).click()
    await page.getByRole('button', { name: 'Fork before wave 2' }).click()
    await expect(dialog.getByRole('row', { name: /^Tasks 1 of 2 landed, 1 undone/ })).toBeVisible()
  })
  expect(requests.filter((url) => !url.startsWith('downbeat:'))).toEqual([])
})

test('each kind of hold offers the action that answers it', async ({ sandbox }) => {
  const never = gate(sandbox, 'never').step
  const session = await sandbox.launch({
    scenario: {
      rules: [
        plays(
          'ask',
          { end: { done: 'I stopped half way. <question>Tabs or **spaces**?</question>' } },
          { steps: [write('ask.txt')] },
        ),
        plays('idle', {}),
        plays(
          'denied',
          { steps: [{ denied: 'npm install zod' }] },
          { steps: [write('denied.txt')] },
        ),
        plays('weak', { steps: [{ delete: 'test/old.test.js' }] }),
        plays('slow', { steps: [never] }, { steps: [write('slow.txt')] }),
        plays('mine', { steps: [{ say: 'Starting.' }, never] }),
        plays('stuck', { end: { fail: 'The model gave up.' } }),
      ],
    },
  })
  const { page } = session
  const repo = createRepository({ 'test/old.test.js': "it('works', () => {})\n" })
  const run = await startPlan(session, {
    repo: repo.root,
    settings: { agents: 7, waveRetryLimit: 0, repairBudget: 1 },
    plan: {
      title: 'Hold it',
      tasks: ['ask', 'idle', 'denied', 'weak', 'slow', 'mine', 'stuck'].map((id) =>
        task(id, `Task ${id}`),
      ),
    },
  })
  const { inspector, log, row, press } = screen(page)
  const callsOf = (id: string) => sandbox.agentCalls().filter((call) => call.task === id)
  const lands = (id: string) => expect(row(`Task ${id}`)).toContainText('landed')

  await test.step('every status can be read in full', async () => {
    await expect(row('Task denied')).toContainText('command denied')
    await expect(row('Task weak')).toContainText('checks weakened')
    expect.soft(await cutOff(row('Task denied').or(row('Task weak')))).toEqual([])
  })

  await test.step('a question shows no markup, and is answered', async () => {
    await row('Task ask').click()
    await expect(log).toContainText('Tabs or spaces?')
    await expect(row('Task ask')).toContainText('has a question')
    expect.soft(await page.locator('body').innerText()).not.toMatch(/\*\*|question>/)
    await expect(inspector.getByRole('region', { name: 'has a question' })).toContainText(
      'Tabs or spaces?',
    )
    await inspector.getByLabel('Answer the question').fill('Spaces, always.')
    await page.keyboard.press('Enter')
    await lands('ask')
    expect(callsOf('ask')[1].prompt).toContain('Spaces, always.')
  })

  await test.step('an empty diff and weakened tests are accepted', async () => {
    await row('Task idle').click()
    await press('Accept with no change')
    await row('Task weak').click()
    await expect(inspector.getByRole('region', { name: 'weakened' })).toContainText('old.test.js')
    await press('Accept these changes')
    await expect(row('Task idle')).toContainText('no change needed')
    await lands('weak')
  })

  await test.step('a refused command is allowed', async () => {
    await row('Task denied').click()
    await expect(inspector.getByLabel('Command prefixes')).toHaveValue('npm install')
    await expectAccessible(page)
    await inspector.getByLabel('Command prefixes').fill('npm install zod')
    await press('Allow and retry')
    await lands('denied')
    expect(callsOf('denied')[1].argv.join(' ')).toContain('npm install zod')
  })

  await test.step('an agent gets a note, is stopped, and is replaced', async () => {
    await row('Task slow').click()
    await expect.poll(() => callsOf('slow')).toHaveLength(1)
    await inspector.getByLabel('Send this agent a note').fill('Mind the gap.')
    await page.keyboard.press('Enter')
    await expect(inspector).toContainText('Not delivered yet: Mind the gap.')
    await press('Stop')
    await press('Retry')
    await page.getByLabel('Note for the agent').fill('Keep it short.')
    await page.getByRole('combobox', { name: 'Agent' }).selectOption('codex')
    await page.keyboard.press('ControlOrMeta+Enter')
    await lands('slow')
    expect(callsOf('slow')[1]).toMatchObject({
      provider: 'codex',
      prompt: expect.stringContaining('Mind the gap.\n\nKeep it short.'),
    })
  })

  await test.step("a task is taken over, and the conductor's work lands", async () => {
    await row('Task mine').click()
    await expect(log).toContainText('Starting.')
    await press('Take over')
    await press('Copy command')
    const [{ session: agentSession, cwd }] = callsOf('mine')
    await expect
      .poll(() => session.inMain(({ clipboard }) => clipboard.readText()))
      .toContain(`--resume ${agentSession}`)
    writeFileSync(join(cwd, 'mine.txt'), 'by hand\n')
    await expect(inspector.getByRole('button', { name: /^(Retry|Stop|Take over)$/ })).toHaveCount(0)
    await expect(inspector.getByLabel('Send this agent a note')).toHaveCount(0)
    for (const item of [/^Cancel run/, /^Re-plan/]) {
      await page.getByRole('button', { name: 'Run menu' }).click()
      await page.getByRole('menuitem', { name: item }).click()
      await expect(page.getByRole('dialog')).toContainText(
        'You have taken over “Task mine”. Its worktree stays as it is',
      )
      await page.keyboard.press('Escape')
    }
    await press('Hand back')
    await lands('mine')
    expect(repo.git('show', `${(await run.get()).branch}:mine.txt`)).toBe('by hand')
  })

  await test.step('a failed task says why, and is skipped', async () => {
    await row('Task stuck').click()
    await expect(inspector.getByRole('region', { name: 'failed' })).toContainText('gave up')
    await press('Skip')
    await page.getByRole('button', { name: 'Skip task' }).click()
    await expect(row('Task stuck')).toContainText('skipped')
    await run.until('partial')
  })
})

test('a usage limit is drawn, and a plan of 2,000 tasks stays usable', async ({ sandbox }) => {
  const session = await sandbox.launch({
    scenario: { rules: [{ turns: [{ end: { limit: { resetsIn: 3600, lasting: true } } }] }] },
  })
  const tasks = Array.from({ length: 2000 }, (_, n) => task(`t${n}`, `Task ${n}.`, n ? ['t0'] : []))
  await startPlan(session, { repo: createRepository().root, plan: { title: 'Many', tasks } })
  const { page } = session
  const { inspector, row } = screen(page)
  await expect(row('Task 0. in wave 1').locator('[data-span=limit]')).toBeVisible()
  await expect(row('Task 0. in wave 1')).toContainText('usage limit')
  await page.getByRole('listbox', { name: 'Tasks' }).press('End')
  await expect(row('Task 1999.')).toBeInViewport()
  await expect(inspector.getByRole('heading')).toHaveText('Task 1999.')
  expect(await row('Task').count()).toBeLessThan(50)
})
