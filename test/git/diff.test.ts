import { expect, it } from 'vitest'
import { changedFiles } from '../../src/main/git/changed-files.ts'
import { filePatch } from '../../src/main/git/file-patch.ts'
import { joinRanges } from '../../src/main/git/join-ranges.ts'
import { git } from '../../src/main/git/run-git.ts'
import { describeDiff } from '../../src/main/tasks/review/prompt.ts'
import { createRepository, writeFiles, type Files } from '../support/repository.ts'

const lines = (count: number) => Array.from({ length: count }, (_, n) => `line ${n}\n`).join('')

function changed(before: Files, after: Files) {
  const repo = createRepository(before)
  const range = { from: repo.git('rev-parse', 'HEAD'), to: repo.commit(after) }
  const hostile =
    '[diff]\nrenames=false\nnoprefix=true\nexternal=false\n[color]\nui=always\ndiff=always\n'
  repo.write({ '.git/config': repo.read('.git/config') + hostile })
  return { repo, range }
}

it('lists renames, binary and generated files under any diff settings', async () => {
  const { repo, range } = changed(
    { 'old.md': lines(20), gone: 'x\n' },
    {
      '.gitattributes': 'api.ts linguist-generated\nyarn.lock -linguist-generated\n',
      'api.ts': 'a\n',
      gone: null,
      'logo.png': new Uint8Array([0, 1, 2]),
      'old.md': null,
      'package-lock.json': '{}\n',
      'yarn.lock': '',
      '한 글.md': lines(21),
    },
  )
  repo.write({ '.gitattributes': null })
  expect(await changedFiles(repo, range)).toMatchObject([
    { path: '.gitattributes', status: 'added', added: 2, generated: false },
    {
      path: 'api.ts',
      generated: true,
      fingerprint: `${'0'.repeat(40)}..${repo.git('rev-parse', 'HEAD:api.ts')}`,
    },
    { path: 'gone', status: 'deleted', removed: 1 },
    { path: 'logo.png', binary: true, added: 0 },
    { path: 'package-lock.json', generated: true },
    { path: 'yarn.lock', generated: false },
    { path: '한 글.md', oldPath: 'old.md', status: 'renamed', added: 1, removed: 0 },
  ])
  const { patch, truncated } = await filePatch(repo, range, { path: '한 글.md', oldPath: 'old.md' })
  expect(patch).toContain('--- a/old.md\n+++ b/한 글.md')
  expect(patch.endsWith('+line 20\n')).toBe(true)
  expect(truncated).toBe(false)
})

it.each([{ maxLines: 100 }, { maxBytes: 2000 }])(
  'cuts a huge patch at %o into one that git still reads',
  async (limits) => {
    const { repo, range } = changed({ a: '' }, { big: lines(50_000) })
    const { patch, truncated } = await filePatch(repo, range, { path: 'big' }, limits)
    expect(truncated).toBe(true)
    expect(patch.length).toBeLessThanOrEqual(2000)
    writeFiles(repo.root, { patch })
    expect(repo.git('apply', '--numstat', 'patch')).toMatch(/^\d{2,3}\t0\tbig$/)
  },
)

it('shows only the start of a 5 MB line', async () => {
  const { repo, range } = changed({ a: '' }, { 'bundle.js': 'x'.repeat(5_000_000) })
  const { patch, truncated } = await filePatch(repo, range, { path: 'bundle.js' })
  expect(truncated).toBe(true)
  expect(patch).toMatch(/\n\+x{1999}…\n$/)
})

it('keeps a folder out of the patch of the file whose name it took', async () => {
  const repo = createRepository({ 'a[1]': 'a file\n', moved: lines(20) })
  const from = repo.git('rev-parse', 'HEAD')
  repo.write({ 'a[1]': null, moved: null })
  const to = repo.commit({ 'a[1]/x': 'x\n', 'moved/in': lines(21), 'moved/other': 'other\n' })
  const headers = async (path: string, oldPath?: string) =>
    (await filePatch(repo, { from, to }, { path, oldPath })).patch.match(/^diff .*/gm)
  expect(await headers('a[1]')).toEqual(['diff --git a/a[1] b/a[1]'])
  expect(await headers('moved/in', 'moved')).toEqual(['diff --git a/moved b/moved/in'])
})

it('joins commits that build on the work between them, and names a file that cannot be parted', async () => {
  const text = (first: string, last: string) => `${first}\n1\n2\n3\n${last}\n`
  const repo = createRepository({ apart: text('first', 'last'), knot: 'start\n' })
  const start = repo.git('rev-parse', 'HEAD')
  const a = repo.commit({ apart: text('a', 'last'), knot: 'a\n', own: 'a\n' })
  const other = repo.commit({ apart: text('a', 'other'), knot: 'other\n', own: 'other\n', new: '' })
  const b = repo.commit({ apart: text('a', 'b'), knot: 'b\n' })
  const { from, to, entangled } = (await joinRanges(repo, [
    { from: other, to: b },
    { from: start, to: a },
  ]))!
  expect(repo.git('diff', '--name-only', from, to)).toBe('apart\nknot\nown')
  expect(repo.git('diff', from, to).match(/^[-+]\w+/gm)).toEqual([
    '-first',
    '+a',
    '-other',
    '+b',
    '-start',
    '+b',
    '+a',
  ])
  expect(entangled).toEqual(['knot'])
})

it('numbers a rewrite that is cut before its additions as git would', async () => {
  const { repo, range } = changed({ a: lines(20) }, { a: 'new\n' })
  const cut = await filePatch(repo, range, { path: 'a' }, { maxLines: 10 })
  expect(cut).toMatchObject({ more: true, patch: expect.stringContaining('@@ -1,5 +0,0 @@') })
})

it("leaves more lockfiles out of a reviewer's diff than a command line could name", async () => {
  const { repo, range } = changed({ a: '' }, { 'go.sum': 'sums\n', 'not-go.sum': 'code\n' })
  const sums = repo.git('rev-parse', 'HEAD:go.sum')
  const deep = `${'d'.repeat(200)}/`.repeat(18)
  const input = Array.from({ length: 700 }, (_, n) => `100644 ${sums}\t${deep}${n}/go.sum\n`)
  await git(repo.root, ['update-index', '--index-info'], { input: input.join('') })
  const text = await describeDiff({ repo } as never, { ...range, to: repo.git('write-tree') })
  expect(text.match(/^\+\w+$/gm)).toEqual(['+code'])
})
