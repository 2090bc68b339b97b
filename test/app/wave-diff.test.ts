import { expect, it } from 'vitest'
import type { DiffScope } from '../../src/shared/views/changes.ts'
import { forTask, planOf, setUpApp } from '../support/app.ts'
import { createRepository } from '../support/repository.ts'

it('lists a file that two tasks of a wave wrote once, with the work of both', async () => {
  const world = await setUpApp({
    repo: createRepository({ 'log.txt': 'first\n1\n2\n3\nlast\n' }),
    rules: [
      forTask('a', [{ edit: 'log.txt', old: 'first', new: 'a' }]),
      forTask('b', [{ edit: 'log.txt', old: 'last', new: 'b' }]),
    ],
  })
  const { runId, settled } = await world.start(planOf('a', 'b'))
  await settled()
  const filesOf = (scope: DiffScope) => world.app.call('diff.files', { runId, scope })

  const files = await filesOf({ kind: 'wave', wave: 0 })
  expect(files).toMatchObject([{ path: 'log.txt', taskIds: ['a', 'b'], added: 2 }])
  // The last task leaves the same content, but to have viewed its part is not to have viewed all.
  for (const taskId of ['a', 'b']) {
    const [part] = await filesOf({ kind: 'task', taskId })
    expect(part?.fingerprint).not.toBe(files[0]?.fingerprint)
  }
})

it("leaves what an update brought in from the base out of the run's diff", async () => {
  const { app, repo, ...world } = await setUpApp({
    rules: [forTask('a', [{ write: 'a.txt', content: 'a\n' }])],
  })
  const { runId, settled } = await world.start(planOf('a'))
  await settled()
  repo.commit({ 'theirs.txt': 'theirs\n' })
  await app.call('run.updateFromBase', { runId })
  await settled()

  const { branch } = await app.call('run.get', { runId })
  expect(repo.git('show', `${branch}:theirs.txt`)).toBe('theirs')
  const files = await app.call('diff.files', { runId, scope: { kind: 'run' } })
  expect(files.map(({ path }) => path)).toEqual(['a.txt'])
})
