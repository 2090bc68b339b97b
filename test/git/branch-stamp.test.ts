import { expect, it } from 'vitest'
import { branchStamp } from '../../src/main/git/branch-stamp.ts'
import { createRepository } from '../support/repository.ts'

it('changes when the branch moves, packed or not, and not when another does', () => {
  const repo = createRepository()
  const hasChanged = (change: () => unknown) => {
    const before = branchStamp(repo, ['main', 'gone'])
    change()
    return branchStamp(repo, ['main', 'gone']) !== before
  }
  const commitAndPack = () => [repo.commit({}), repo.git('pack-refs', '--all')]
  expect(hasChanged(() => repo.git('branch', 'other'))).toBe(false)
  expect([() => repo.commit({}), commitAndPack, commitAndPack].map(hasChanged)).toEqual([
    true,
    true,
    true,
  ])
})
