import { expect, it } from 'vitest'
import { forTask, planOf, setUpApp, write } from '../support/app.ts'

async function finished() {
  const world = await setUpApp({
    rules: [
      forTask('follow-up-1', [write('a.txt', 'second\n')]),
      forTask('follow-up-2', [write('a.txt', 'third\n')]),
    ],
  })
  const run = await world.start(planOf('a', 'b'), { checks: [] })
  const { branch } = await run.settled()
  return {
    ...world,
    run,
    branch,
    shown: async () =>
      (await run.do('diff.files', { scope: { kind: 'run' } })).map(({ path }) => path),
    followUp: async () => {
      await run.comment('a.txt', 'Once more.')
      await run.do('run.requestChanges', { requirements: [] })
      return run.settled()
    },
  }
}

it('follows a merge through a reset, a revert and an update', async () => {
  const { repo, run, shown, followUp } = await finished()
  await run.deliver('merge')
  repo.git('reset', '--hard', 'HEAD^')
  expect(await run.get()).toMatchObject({ headline: '2 tasks landed', delivery: null })

  await run.deliver('merge')
  repo.git('revert', '--no-edit', '-m', '1', 'HEAD')
  const revert = repo.git('rev-parse', 'HEAD').slice(0, 7)
  await followUp()
  expect((await run.deliver('merge'))?.message).toContain(`what ${revert} had reverted`)
  expect(repo.git('ls-files').split('\n')).toEqual(['README.md', 'a.txt', 'b.txt'])

  repo.commit({ 'theirs.txt': 'theirs\n' })
  await run.do('run.updateFromBase')
  expect((await run.settled()).headline).toBe('Merged')
  expect(await shown()).toEqual(['a.txt', 'b.txt'])
})

it('delivers follow-ups on the lines of its own squash, and keeps its work in an update after a revert', async () => {
  const { repo, run, shown, followUp } = await finished()
  await run.deliver('squash')
  await followUp()
  expect(await shown()).toEqual(['a.txt'])
  expect((await run.deliver('squash'))?.state).toBe('delivered')
  expect(repo.read('a.txt')).toBe('second\n')

  repo.git('revert', '--no-edit', 'HEAD', 'HEAD^')
  await run.do('run.updateFromBase')
  expect((await run.settled()).headline).toBe('4 tasks landed')
  expect(await run.files()).toEqual(['README.md', 'a.txt', 'b.txt'])
  expect(await shown()).toEqual(['a.txt', 'b.txt'])
  await run.deliver('squash')
  await followUp()
  expect((await run.deliver('merge'))?.state).toBe('delivered')
  expect([repo.read('a.txt'), repo.read('b.txt')]).toEqual(['third\n', 'b.txt\n'])
})

it('recognises a squash made by hand, and delivers again once that is reverted', async () => {
  const { repo, run, branch } = await finished()
  repo.git('merge', '--squash', branch)
  repo.git('commit', '-m', 'In my own words')
  expect((await run.get()).headline).toBe('Merged')
  repo.git('revert', '--no-edit', 'HEAD')
  repo.git('merge', '--no-edit', branch)
  repo.git('revert', '--no-edit', '-m', '1', 'HEAD')
  expect((await run.deliver('merge'))?.message).toMatch(/^Merged into main/)
  expect(repo.read('b.txt')).toBe('b.txt\n')
})

it.each(['merge', 'squash', 'git merge --squash', 'git cherry-pick'] as const)(
  'delivers the undo of a delivered task, and the same work again, by %s',
  async (how) => {
    const { repo, run, branch } = await finished()
    let picked = 'main'
    const deliver = async () => {
      const { head, outlook } = await run.settled().then(run.get)
      expect(outlook).toMatchObject({ state: 'open', reverts: [] })
      if (how === 'git cherry-pick') repo.git('cherry-pick', `${picked}..${head}`)
      else if (how === 'git merge --squash') {
        // Git knows nothing of the squashes before, so its tree would keep what was undone.
        repo.git('merge', '--squash', branch)
        repo.git('restore', '--source', branch, '--staged', '--worktree', '*.txt')
        repo.git('commit', '--no-edit')
      } else await run.deliver(how)
      picked = head
      return repo.git('ls-files').split('\n')
    }
    // The branch then has a tree that it had before.
    const taskId = repo.git('log', '-1', '--format=%s', branch).slice(-1)
    // With a commit of its own, the base takes copies of the run's commits.
    repo.commit({ 'README.md': 'Theirs.\n' })
    expect(await deliver()).toHaveLength(3)
    await run.do('task.undo', { taskId })
    expect(await deliver()).not.toContain(`${taskId}.txt`)
    await run.do('task.retry', { taskId })
    expect(await deliver()).toContain(`${taskId}.txt`)
  },
)

it('tells the list of commits that were picked onto the base, and of work that was taken out by hand', async () => {
  const { app, repo, run, branch } = await finished()
  const listed = async () => {
    await app.call('runs.compare', {})
    return (await app.call('overview', {})).runs[0]?.headline
  }
  repo.commit({ 'one.txt': '' })
  expect(await listed()).toBe('2 tasks landed')
  repo.git('cherry-pick', `main..${branch}`)
  expect(await listed()).toBe('Merged')
  repo.commit({ 'a.txt': 'a.txt\nand more\n' })
  expect(await listed()).toBe('Merged')
  repo.commit({ 'b.txt': null }, 'Take b out again')
  expect(await listed()).toBe('2 tasks landed')
  expect((await run.get()).outlook).toMatchObject({ state: 'open', files: 1, conflicts: [] })
})

it('advises no update where the run has all of its base, and names the output of the check', async () => {
  const { app, repo, ...world } = await setUpApp()
  const run = await world.start(planOf('a'), { checks: ['! cat stamp'] })
  await run.settled()
  repo.hook('pre-commit', 'echo stamped > stamp; git add stamp')
  const { message, needsUpdate, checkId = '' } = (await run.deliver('squash'))!
  expect(message).toContain('A git hook changed stamp in that commit. Mend the hook')
  expect(needsUpdate).toBeUndefined()
  expect(await app.call('check.output', { checkId })).toContain('stamped')
})
