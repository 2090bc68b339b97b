import { rmSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it } from 'vitest'
import type { DiffScope } from '../../src/shared/views/changes.ts'
import { forTask, gate, planOf, setUpApp, write } from '../support/app.ts'
import { createRepository } from '../support/repository.ts'

const WHOLE: DiffScope = { kind: 'run' }
const changedLines = (patch: string) => patch.match(/^[-+](?![-+]{2} ).*/gm)

it('shows a commit made by hand as one that no task made, and follows comments through it', async () => {
  const code = 'one() {\n  return\n}\ntwo() {\n  return\n}\n'
  const { repo, ...world } = await setUpApp({
    repo: createRepository({ docs: 'a file\n', link: 'text\n', 'dos.txt': 'a\r\nb\r\n' }),
    rules: [forTask('a', [write('a.txt', code)])],
  })
  const run = await world.start(planOf('a'))
  const { branch, head } = await run.settled()
  for (const line of [2, 5]) {
    const comment = { path: 'a.txt', line, quote: '  return', text: `On ${line}`, at: head }
    await run.do('comment.add', { comment: { ...comment, side: 'new' } })
  }
  repo.git('switch', branch)
  for (const path of ['docs', 'link']) rmSync(join(repo.root, path))
  symlinkSync('a.txt', join(repo.root, 'link'))
  const commit = repo.commit({
    'a.txt': `// 1\n// 2\n// 3\n${code.replace('return', 'throw')}`,
    'docs/page.md': 'A page\n',
    'dos.txt': 'a\nb\n',
  })
  repo.git('switch', 'main')

  const files = await run.do('diff.files', { scope: WHOLE })
  expect(files.map(({ path, taskIds, commits, notes }) => [path, taskIds, commits, notes])).toEqual(
    [
      ['a.txt', ['a'], [commit], []],
      ['docs', [], [commit], ['file → folder']],
      ['docs/page.md', [], [commit], []],
      ['dos.txt', [], [commit], ['CRLF → LF']],
      ['link', [], [commit], ['file → symlink']],
    ],
  )
  expect(await run.do('diff.branch')).toMatchObject({ judged: false, commits: [{ commit }] })
  const [alone] = await run.do('diff.files', { scope: { kind: 'commit', commit } })
  expect(alone).toMatchObject({ path: 'a.txt', added: 4, removed: 1 })
  expect(await run.do('diff.comments', { scope: WHOLE })).toMatchObject([
    { text: 'On 2', gone: true },
    { text: 'On 5', gone: false, line: 8 },
  ])
  const { matches } = await run.do('diff.search', { scope: WHOLE, text: 'TXT' })
  expect(matches).toEqual([{ path: 'link', side: 'new', line: 1, text: 'a.txt' }])

  await run.deliver('merge')
  expect(repo.git('diff', 'main', files[0]!.to)).toBe('')
  expect(await run.do('diff.branch')).toMatchObject({ judged: true, commits: [{ commit }] })
})

it.each(['merge', 'rebase'])(
  "leaves out of the run's work what a %s by hand took in from the base",
  async (command) => {
    const { repo, ...world } = await setUpApp()
    const run = await world.start(planOf('a'), { checks: [] })
    const { branch } = await run.settled()
    repo.commit({ 'theirs.txt': 'theirs\n' })
    repo.git('switch', branch)
    repo.git(command, 'main')
    repo.git('switch', 'main')
    const shown = async () => [
      (await run.do('diff.files', { scope: WHOLE })).map(({ path }) => path),
      (await run.do('diff.branch')).commits.length,
    ]
    expect(await shown()).toEqual([['a.txt'], 1])
    await run.deliver('merge')
    expect(await shown()).toEqual([['a.txt'], 1])

    // Now the base has the run's work. Git moves the branch forward, and later makes a commit.
    for (const name of ['second', 'third']) {
      repo.commit({ [`${name}.txt`]: 'theirs\n' })
      repo.git('switch', branch)
      repo.git(command, 'main')
      expect.soft((await shown())[0]).toEqual(name === 'second' ? ['a.txt'] : ['mine.txt'])
      if (name === 'second') repo.commit({ 'mine.txt': 'mine\n' })
      repo.git('switch', 'main')
    }
    await run.deliver('merge')
    expect((await shown())[0]).toEqual(['a.txt', 'mine.txt'])
  },
)

it("leaves a later wave's work out of a wave that it landed in the middle of", async () => {
  const slow = gate()
  const edit = (old: string, to: string) => ({ edit: 'log.txt', old, new: to })
  const world = await setUpApp({
    repo: createRepository({ 'log.txt': 'first\n1\n2\nmiddle\n3\n4\nlast\n' }),
    rules: [
      forTask('a', [edit('first', 'a')]),
      forTask('b', [slow.step, edit('last', 'b')]),
      forTask('c', [edit('middle', 'c')]),
    ],
  })
  const run = await world.start(planOf('a', 'b', 'c:a'), { settings: { scheduling: 'eager' } })
  await run.untilTask('c', 'landed')
  slow.open()
  await run.settled()

  const scope: DiffScope = { kind: 'wave', wave: 0 }
  const [file] = await run.do('diff.files', { scope })
  world.repo.git('gc', '--prune=now')
  const { patch } = await run.do('diff.patch', { file: file!, scope })
  expect(changedLines(patch)).toEqual(['-first', '+a', '-last', '+b'])
})

it('reads the work of a task in progress after git has pruned what no ref holds', async () => {
  const held = gate()
  const world = await setUpApp({ rules: [forTask('a', [write('a.txt', 'so far\n'), held.step])] })
  const run = await world.start(planOf('a'))
  await run.untilWritten('a', 'a.txt')
  const scope: DiffScope = { kind: 'task', taskId: 'a' }
  const [file] = await run.do('diff.files', { scope })
  world.repo.git('gc', '--prune=now')
  expect((await run.do('diff.patch', { file: file!, scope })).patch).toContain('+so far')
})
