import { expect, it, onTestFinished, vi } from 'vitest'
import { readSpec } from '../../src/main/cli/read-spec.ts'
import { temporaryFolder, writeFiles } from '../support/repository.ts'

it('tells a sentence that ends in a file from a mistyped name with spaces', async () => {
  const repo = temporaryFolder()
  writeFiles(repo, { 'README.md': '', 'notes.txt': '', 'docs/a.md': '' })
  for (const sentence of [
    'Fix the typo in README.md',
    'Corrige la faute dans notes.txt',
    'Describe the flags in docs/flags.md',
    'Add a CHANGELOG.md',
  ])
    expect(await readSpec(sentence, repo)).toBe(sentence)
  for (const name of [
    'my new spec.md',
    'all my specs/next.md',
    './notes on README.md',
    'new payments API.md',
  ])
    await expect(readSpec(name, repo)).rejects.toThrow(`There is no file at ${name}`)
})

it.each([
  ['linux', String.raw`echo 'don'\''t crash'`],
  ['win32', "echo 'don''t crash'"],
] as const)('quotes its hint for the shell of %s', async (platform, hint) => {
  const repo = temporaryFolder()
  const spy = vi.spyOn(process, 'platform', 'get').mockReturnValue(platform)
  onTestFinished(() => spy.mockRestore())
  await expect(readSpec("don't crash", repo)).rejects.toThrow(hint)
})
