import { rmSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import type { Page } from '@playwright/test'
import { startGitHub } from '../support/github/server.ts'
import { createRepository, gitIn } from '../support/repository.ts'
import { expectAccessible } from './support/axe.ts'
import { perform } from './support/console.ts'
import { plays, startPlan } from './support/fleet.ts'
import { expect, test } from './support/test.ts'

const MARKUP = '<img src=x onerror=window.ran=1>'

const rows = (word: string) =>
  Array.from({ length: 6000 }, (_, n) => `${word} ${n + 1}.\n`).join('')

function screen(page: Page) {
  const review = page.getByRole('region', { name: 'Review' })
  const diff = page.getByRole('region', { name: 'Diff' })
  return {
    review,
    diff,
    header: (path: string) => diff.getByRole('group', { name: path }),
    line: (text: string) => diff.locator('[data-line]', { hasText: text }),
    entry: (name: string) => review.getByRole('treeitem', { name }),
    show: () => page.getByRole('tab', { name: 'Changes' }).click(),
  }
}

test('changes are read, commented on, followed up and merged', async ({ sandbox }) => {
  const report = {
    requirements: [
      { id: 'R1', verdict: 'met', note: 'It adds.', places: [{ path: 'src/sum.ts', line: 15 }] },
      { id: 'R2', verdict: 'unmet', note: 'Nothing subtracts.', places: [] },
    ],
  }
  let session = await sandbox.launch({
    scenario: {
      rules: [
        plays('sum', {
          steps: [
            { edit: 'src/sum.ts', old: 'return 0', new: 'return a + b' },
            { run: "git mv old.md new.md && printf '\\0\\1' > logo.png" },
            { write: 'package-lock.json', content: '{ "locked": true }\n' },
          ],
        }),
        plays('odd', {
          steps: [{ write: `text/${MARKUP}\x1b[1m.html`, content: `${MARKUP}\n\x1b[31mred\n` }],
        }),
        { match: { heading: '# Closing report' }, turns: [{ end: { answer: report } }] },
        {
          match: { includes: ['Name the result.'] },
          turns: [{ steps: [{ edit: 'src/sum.ts', old: 'a + b', new: 'a + b // total' }] }],
        },
        { turns: [{ steps: [{ write: 'src/subtract.ts', content: 'export {}\n' }] }] },
      ],
    },
  })
  const repo = createRepository({
    'src/sum.ts': `export function sum(a: number, b: number) {\n  return 0\n}\n${'void 0\n'.repeat(20)}`,
    'old.md': '# A page that is only renamed\n',
    'dos.txt': 'windows\r\n',
    link: 'not yet a link\n',
    'z.txt': rows('before'),
  })
  const { until, get } = await startPlan(session, {
    repo: repo.root,
    plan: {
      title: 'Arithmetic',
      requirements: [
        { id: 'R1', text: 'Numbers are added' },
        { id: 'R2', text: 'Numbers are subtracted' },
      ],
      tasks: [
        { id: 'sum', title: 'Add numbers', writes: ['src'], covers: ['R1', 'R2'] },
        { id: 'odd', title: 'Odd names', writes: ['text'], dependsOn: ['sum'] },
      ],
    },
  })
  await until('done')
  const { branch } = await get()
  let { page } = session
  let { review, diff, header, line, entry, show } = screen(page)
  await show()

  await test.step('each file says what it is and which task wrote it', async () => {
    await expect(header('src/sum.ts')).toContainText('Add numbers')
    await expect(header('new.md')).toContainText('old.md → new.md')
    await expect(header('logo.png')).toContainText('binary')
    await expect(header('package-lock.json')).toContainText('generated')
    await expect(line('"locked"')).toHaveCount(0)
    await header('package-lock.json').getByRole('button', { expanded: false }).click()
    await expect(line('"locked"')).toBeVisible()
  })

  await test.step('syntax and changed words are marked', async () => {
    await expect(line('return a + b').locator('[style*=token-keyword]').first()).toHaveText(
      /return/,
    )
    await expect(line('return 0').locator('[data-diff-span]')).toHaveText('0')
  })

  await test.step('markup and escape codes stay text', async () => {
    await expect(header(`text/${MARKUP}␛[1m.html`)).toContainText('Odd names')
    await expect(entry(`${MARKUP}␛[1m.html`)).toBeVisible()
    await expect(line(MARKUP)).toBeVisible()
    await expect(line('␛[31mred')).toBeVisible()
    await expect(page.locator('img')).toHaveCount(0)
    expect(await page.evaluate('window.ran')).toBeUndefined()
  })

  await test.step('a wave or a task is shown alone, unified or split', async () => {
    await page.getByLabel('Changes of').selectOption({ label: 'Wave 2' })
    await expect(line(MARKUP)).toBeVisible()
    await expect(entry('sum.ts')).toHaveCount(0)
    await page.getByLabel('Changes of').selectOption({ label: 'Task: Add numbers' })
    await page.getByRole('button', { name: 'Split' }).click()
    await expect(diff.locator('[data-deletions]')).toContainText('return 0')
    await expect(entry(MARKUP)).toHaveCount(0)
    await page.getByRole('button', { name: 'Unified' }).click()
    await page.getByLabel('Changes of').selectOption({ label: 'Whole run' })
  })

  await test.step('a line is commented on by keyboard, and another by mouse', async () => {
    await expect(line(MARKUP)).toBeVisible()
    await diff.focus()
    for (const key of 'jjjc') await page.keyboard.press(key)
    await expect(page.getByLabel('Comment on line 2')).toBeFocused()
    await page.keyboard.type('Name the result.')
    await page.keyboard.press('ControlOrMeta+Enter')
    await expect(diff.getByRole('article')).toHaveText('Name the result.')
    await expectAccessible(page)
    await page.keyboard.press('v')
    await expect(line('return a + b')).toHaveCount(0)

    await diff.locator('[data-column-number="2"]').first().click()
    await page.getByLabel('Comment on line 2').fill('On second')
    await page.keyboard.press('Escape')
    await diff.locator('[data-column-number="2"]').first().click()
    await expect(page.getByLabel('Comment on line 2')).toBeFocused()
    await page.keyboard.type(' view')
    await expect(page.getByLabel('Comment on line 2')).toHaveValue('On second view')
    await page.getByRole('button', { name: 'Add comment' }).click()
    await diff.getByRole('button', { name: 'Delete comment' }).click()
    await expect(diff.getByRole('article')).toHaveCount(0)
  })

  await test.step('comments and viewed marks outlive a restart', async () => {
    session = await sandbox.relaunch()
    ;({ page } = session)
    ;({ review, diff, header, line, entry, show } = screen(page))
    await expect(header('src/sum.ts').getByLabel('Viewed')).toBeChecked()
    await review.getByRole('tab', { name: 'Comments' }).click()
    await review.getByRole('button', { name: 'src/sum.ts:2' }).click()
    await expect(diff.getByRole('article')).toHaveText('Name the result.')
  })

  await test.step('a closing report is asked for', async () => {
    await perform(page, 'Ask for a closing report')
    await expect(page.getByRole('region', { name: 'Verdict' })).toContainText('1 unmet')
    // The cited line is too far from any change to be in the file's patch.
    await page.getByText('Numbers are added').first().click()
    await page.getByRole('button', { name: 'src/sum.ts:15' }).click()
    await expect(diff.locator('[data-line="15"][data-selected-line]')).toBeInViewport()
  })

  await test.step('requested changes land on the same branch', async () => {
    await review.getByRole('button', { name: 'Request changes' }).click()
    await expect(page.getByRole('dialog').getByLabel('R2')).toBeChecked()
    await page.getByRole('button', { name: 'Start follow-up tasks' }).click()
    await expect(line('// total')).toBeVisible()
    await expect(header('src/sum.ts').getByLabel('Viewed')).not.toBeChecked()
    await expect(diff.getByRole('article')).toContainText('Follow-up task: landed')
    await expect(diff.getByRole('article')).toContainText('Its line is gone')
    await entry('subtract.ts').click()
    await expect(header('src/subtract.ts')).toBeVisible()
  })

  await test.step('a commit made by hand is shown, searched and read to its end', async () => {
    await expect(review.getByRole('button', { name: 'Merge into main' })).toBeEnabled()
    repo.git('switch', branch)
    rmSync(join(repo.root, 'link'))
    symlinkSync('new.md', join(repo.root, 'link'))
    const commit = repo.commit({ 'dos.txt': 'windows\n', 'z.txt': rows('after') })
    repo.git('switch', 'main')
    await page.evaluate("window.dispatchEvent(new Event('focus'))")
    const note = page.getByRole('region', { name: 'Changed outside Downbeat' })
    await expect(note).toContainText('1 commit that no task made')
    await expect(note).toContainText('has not been checked')
    await note.getByRole('button', { name: commit.slice(0, 7) }).click()
    await expect(header('dos.txt')).toContainText('CRLF → LF')
    await expect(header('link')).toContainText('file → symlink')
    await expect(line('not yet a link')).toBeVisible()
    await expect(line('new.md')).toBeVisible()

    await perform(page, 'Search the diff')
    const search = page.getByRole('textbox', { name: 'Search the diff' })
    await expect(search).toBeFocused()
    await search.fill('"before 4994."')
    await search.press('Enter')
    await expect(line('before 4994.')).toBeInViewport()
    await diff.getByRole('button', { name: 'Load more of this file' }).click()
    await expect(line('before 4999.')).toBeVisible()
    await search.fill('6000.')
    await search.press('Shift+Enter')
    await expect(page.getByRole('search').getByRole('status')).toHaveText('2 of 2')
    await expect(line('after 6000.')).toBeInViewport()
    await expect(header('z.txt')).not.toContainText('shown in part')
  })

  await test.step('a merge is refused while the checkout is in the way, and then made', async () => {
    repo.write({ 'src/sum.ts': 'unsaved work\n' })
    await review.getByRole('button', { name: 'Merge into main' }).click()
    await expect(review.getByRole('status')).toContainText('src/sum.ts')
    expect(repo.read('src/sum.ts')).toBe('unsaved work\n')
    repo.git('checkout', '.')
    await review.getByRole('button', { name: 'Merge into main' }).click()
    await expect(review.getByRole('status')).toContainText(/merged/i)
    expect(repo.read('src/sum.ts')).toContain('// total')
  })

  await test.step('a revert in a terminal is noticed, and the Run menu merges again from any tab', async () => {
    repo.git('revert', '--no-edit', '-m', '1', 'HEAD')
    await page.evaluate(() => window.dispatchEvent(new Event('focus')))
    await expect(review).toContainText(
      /Merge brings \d+ files .* It brings back what \w{7} reverted/,
    )
    await page.getByRole('tab', { name: 'History' }).click()
    await page.getByRole('button', { name: 'Run menu' }).click()
    await page.getByRole('menuitem', { name: 'Squash into the base branch' }).click()
    await expect(review.getByRole('status')).toContainText('Squashed into main')
    expect(repo.read('src/sum.ts')).toContain('// total')
  })
})

test('5,000 files are browsed, updated from base, proposed and squashed', async ({ sandbox }) => {
  using github = await startGitHub()
  const url = 'http://github.localhost/acme/widget/pull/1'
  const many = 'mkdir f && for n in $(seq 5000); do echo "line of file $n." > f/$n.txt; done'
  const session = await sandbox.launch({
    scenario: { rules: [{ turns: [{ steps: [{ run: many }] }] }] },
    env: github.env,
  })
  const repo = createRepository()
  const remote = github.host(repo).bare
  const run = await startPlan(session, {
    repo: repo.root,
    plan: { title: 'Many files', tasks: [{ id: 'many', title: 'Write them', writes: ['f'] }] },
  })
  await run.until('done')
  const { page } = session
  const { review, diff, line, entry, show } = screen(page)
  await show()

  await test.step('only what is in sight is drawn', async () => {
    await expect(page.getByText('5,000 files')).toBeVisible()
    await review.getByRole('tree').press('End')
    await expect(line('line of file 5000.')).toBeInViewport()
    expect(await diff.getByRole('group').count()).toBeLessThan(60)
    expect(await entry('txt').count()).toBeLessThan(60)
    await review.getByLabel('Filter files').fill('2345')
    await entry('2345.txt').click()
    await expect(line('line of file 2345.')).toBeInViewport()
  })

  const choose = async (name: string) => {
    await review.getByRole('button', { name: 'More ways to deliver' }).click()
    await page.getByRole('menuitem', { name }).click()
  }
  const { branch } = await run.get()

  await test.step('a base that has moved is merged in', async () => {
    repo.commit({ 'news.md': 'Meanwhile\n' })
    await choose('Update from base')
    await expect.poll(() => repo.git('ls-tree', '--name-only', branch)).toContain('news.md')
    await run.until('done')
  })

  await test.step('a pull request is opened', async () => {
    await review.getByRole('button', { name: 'Pull request' }).click()
    await review.getByRole('link').click()
    await expect.poll(() => sandbox.native.uses('openExternal')).toEqual([{ url }])
    expect(gitIn(remote, 'rev-parse', branch)).toBe(repo.git('rev-parse', branch))
  })

  await test.step('it is followed, and a stranger’s thread waits to be chosen', async () => {
    const head = repo.git('rev-parse', branch)
    github.jobs.push(
      { name: 'lint', conclusion: 'SUCCESS', head },
      { name: 'test', conclusion: null, head },
    )
    const comments = [{ author: 'passer-by', canPush: false, body: 'Is <b>this</b> line needed?' }]
    github.pulls[0]!.threads.push({ path: 'f/1.txt', isResolved: false, comments })
    await review.getByRole('switch', { name: 'Follow' }).click()
    await review.getByRole('tab', { name: 'Pull request' }).click()
    await expect(review.getByRole('article')).toContainText('No write accessIs <b>this</b>')
    await expect(review).toContainText('checks running · 1 open thread')
    await expect(review.getByRole('button', { name: 'Make a task of it' })).toBeEnabled()

    await review.getByRole('switch', { name: 'Follow' }).click()
    await expect.poll(async () => (await run.get()).wakesAt).toBeNull()
  })

  await test.step('a squash adds one commit', async () => {
    await choose('Squash into main')
    await expect(review.getByRole('status')).toContainText(/squashed/i)
    expect(repo.git('rev-list', '--count', 'main')).toBe('3')
    expect(repo.read('f/5000.txt')).toBe('line of file 5000.\n')
  })
})

test('a merge in conflict with the base offers the update that mends it', async ({ sandbox }) => {
  const writes = (content: string) => ({ steps: [{ write: 'a.txt', content }] })
  const session = await sandbox.launch({
    scenario: { rules: [plays('a', writes('ours\n')), plays('update-1', writes('both\n'))] },
  })
  const repo = createRepository()
  const run = await startPlan(session, {
    repo: repo.root,
    plan: { title: 'Add a', tasks: [{ id: 'a', title: 'Add a', writes: ['a.txt'] }] },
  })
  await run.until('done')
  repo.commit({ 'a.txt': 'theirs\n' })

  const { review, show } = screen(session.page)
  await show()
  await expect(review).toContainText('It conflicts in a.txt.')
  const dialog = session.page.getByRole('dialog', { name: 'Commit message' })
  const edit = review.getByRole('button', { name: 'Edit the commit message' })
  await edit.click()
  await expect(dialog.getByRole('textbox')).toHaveValue(/^Merge downbeat\/add-a: Add a/)
  await dialog.getByRole('textbox').fill('Bring in a')
  await dialog.getByRole('button', { name: 'Merge into main' }).click()
  await expect.poll(async () => (await run.get()).delivery?.state).toBe('refused')
  for (const name of ['Update from base', 'Merge into main'])
    await review.getByRole('button', { name }).click()
  await expect(review.getByRole('status')).toContainText('Merged into main')
  expect(repo.read('a.txt')).toBe('both\n')
  expect(repo.git('log', '-1', '--format=%s')).toBe('Bring in a')
})
