import { expect, it } from 'vitest'
import { compare } from '../../src/main/delivery/target/compare.ts'
import { openRepository } from '../../src/main/git/open-repository.ts'
import { createRepository } from '../support/repository.ts'

/** A branch with two tasks' commits. `left` names the files that merging it into main would change. */
async function branched() {
  const repo = createRepository()
  const start = repo.git('rev-parse', 'HEAD')
  repo.git('switch', '--create', 'run')
  for (const id of ['a', 'b']) repo.commit({ [id]: `${id}\n` }, `Add\n\nDownbeat-Task: r/${id}`)
  const head = repo.git('rev-parse', 'HEAD')
  repo.git('switch', 'main')
  const opened = await openRepository(repo.root)
  const names = { id: 'r', title: 'Run', branch: 'run', base: 'main', builtOn: null }
  const strand = { ...names, head, starts: () => [start], delivered: [] }
  const left = async () => {
    const { merge } = await compare(
      opened,
      { ...strand, hasBranch: true, hasEnded: true },
      { tip: repo.git('rev-parse', 'main'), under: [] },
    )
    return merge && repo.git('diff', '--name-only', 'main', merge.tree).split('\n')
  }
  return { repo, left }
}

it('knows a squash with edits by its message, and its revert until that is reverted', async () => {
  const { repo, left } = await branched()
  repo.commit({ a: 'a, resolved\n', b: 'b\n' }, 'Add\n\nDownbeat-Task: r/a\nDownbeat-Task: r/b')
  expect(await left()).toBeNull()
  repo.git('revert', '--no-edit', 'HEAD')
  expect(await left()).toEqual(['a', 'b'])
  repo.git('revert', '--no-edit', 'HEAD')
  expect(await left()).toBeNull()
})

it('does not take a later commit that was picked alone for those before it', async () => {
  const { repo, left } = await branched()
  repo.git('cherry-pick', 'run')
  expect(await left()).toEqual(['a'])
})
