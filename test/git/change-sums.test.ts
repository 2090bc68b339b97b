import { expect, it } from 'vitest'
import { changeSums } from '../../src/main/git/change-sums.ts'
import { openRepository } from '../../src/main/git/open-repository.ts'
import { readLog } from '../../src/main/git/read-log.ts'
import { createRepository } from '../support/repository.ts'

it('sums changes so that they add up to their squash, and to nothing with their revert', async () => {
  const repo = createRepository({ 'a.txt': 'one\r\ntwo', 'old.bin': new Uint8Array([0, 1]) })
  const commits = [
    repo.git('rev-parse', 'HEAD'),
    repo.commit({ 'a.txt': `one\r\ntwo\n${'f'.repeat(40)}\ndiff --git a b\n`, 'ø "b".txt': '' }),
    repo.commit({ 'new.bin': new Uint8Array([0, 2]), 'old.bin': null }, 'Two\n\nlines'),
    repo.commit({ 'new.bin': new Uint8Array([0, 3]) }),
  ]
  repo.git('commit', '--allow-empty', '--allow-empty-message', '-m', '')
  const last = repo.commit({ 'a.txt': '-- two\n' })
  const opened = await openRepository(repo.root)
  const log = await readLog(opened, [last], { without: commits[0]! })
  expect(log.map(({ paths }) => paths)).toEqual([
    ['a.txt', 'ø "b".txt'],
    ['new.bin', 'old.bin'],
    ['new.bin'],
    [],
    ['a.txt'],
  ])
  expect(log[1]).toMatchObject({ parents: [commits[1]], message: 'Two\n\nlines\n' })

  const [whole, undone, ...each] = await changeSums(opened, [
    { from: commits[0]!, to: last },
    { from: last, to: commits[0]! },
    ...log.map(({ commit, parents }) => ({ from: parents[0]!, to: commit })),
  ])
  expect(each.map((sum) => sum === 0n)).toEqual([false, false, false, true, false])
  expect([whole, -undone!]).toEqual(Array(2).fill(each.reduce((a, b) => a + b)))
})
