import { rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it } from 'vitest'
import { freeBranchName, moveBranch } from '../../src/main/git/branches.ts'
import { deleteRefs, listRefs, setRef, swapRef } from '../../src/main/git/refs.ts'
import { createRepository, gitIn } from '../support/repository.ts'
import { checkedOut, leaveBehind } from './support.ts'

function twoCommits() {
  const repo = createRepository()
  return { repo, from: repo.git('rev-parse', 'HEAD'), to: repo.commit({ a: '' }) }
}

it('swaps a ref only from the expected commit, and accepts a replay', async () => {
  const { repo, from, to } = twoCommits()
  const ref = 'refs/downbeat/run/head'
  expect(await swapRef(repo, ref, { from: null, to: from })).toEqual({ kind: 'moved' })
  expect(await swapRef(repo, ref, { from: null, to })).toEqual({ kind: 'stale', actual: from })
  expect(await swapRef(repo, ref, { from, to })).toEqual({ kind: 'moved' })
  expect(await swapRef(repo, ref, { from, to })).toEqual({ kind: 'moved' })
})

it('clears the lock that a killed git left on one of its own refs', async () => {
  const { repo, from, to } = twoCommits()
  repo.git('branch', 'downbeat/run', from)
  leaveBehind(join(repo.commonDir, 'refs/heads/downbeat/run.lock'))
  expect(await moveBranch(repo, 'downbeat/run', { from, to })).toEqual({ kind: 'moved' })
})

it("never removes a lock on the user's refs", async () => {
  const { repo, from, to } = twoCommits()
  const lock = join(repo.commonDir, 'refs/heads/dev.lock')
  leaveBehind(lock)
  await expect(setRef(repo, 'refs/heads/dev', from)).rejects.toThrow('dev.lock')
  writeFileSync(lock, '')
  const waiting = setRef(repo, 'refs/heads/dev', to)
  await listRefs(repo, 'refs/heads/')
  rmSync(lock)
  await waiting
  expect(repo.git('rev-parse', 'dev')).toBe(to)
})

it('deletes under a prefix by whole segments', async () => {
  const { repo, to } = twoCommits()
  for (const name of ['a/1', 'a/2', 'ab/1']) await setRef(repo, `refs/downbeat/${name}`, to)
  expect(await deleteRefs(repo, 'refs/downbeat/a')).toHaveLength(2)
  expect(await listRefs(repo, 'refs/downbeat/')).toEqual([
    { ref: 'refs/downbeat/ab/1', commit: to },
  ])
})

it('finds a branch name that git can create', async () => {
  const repo = createRepository()
  for (const name of ['downbeat/X', 'downbeat/x-2/y', 'taken']) repo.git('branch', name)
  expect(await freeBranchName(repo, 'downbeat/new')).toBe('downbeat/new')
  expect(await freeBranchName(repo, 'downbeat/x')).toBe('downbeat/x-3')
  expect(await freeBranchName(repo, 'taken/x')).toBe('taken-x')
})

it('does not move a branch that a person has checked out or is bisecting', async () => {
  const { repo, from, to } = twoCommits()
  const refusal = { kind: 'checked-out', path: repo.root }
  repo.git('switch', '-c', 'downbeat/run', from)
  expect(await moveBranch(repo, 'downbeat/run', { from, to })).toEqual(refusal)
  repo.git('bisect', 'start')
  repo.git('checkout', '--detach')
  expect(await moveBranch(repo, 'downbeat/run', { from, to })).toEqual(refusal)
  expect(repo.git('rev-parse', 'downbeat/run')).toBe(from)
})

it('moves a branch that only an agent has checked out', async () => {
  const { repo, from, to } = twoCommits()
  const { root, path } = await checkedOut(repo)
  gitIn(path, 'switch', '-c', 'downbeat/run', from)
  expect(await moveBranch(repo, 'downbeat/run', { from, to, ownRoot: root })).toEqual({
    kind: 'moved',
  })
})
