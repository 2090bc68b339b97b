import { expect, it } from 'vitest'
import { desk, task } from './desk.ts'

it('undoes, forks and compares with no terminal', async () => {
  const { json, downbeat, carryOut } = desk()
  const { id } = (await json(...carryOut(task('a'), task('b', { dependsOn: ['a'] })))).value

  const fork = await json('fork', id, '--wave', '2')
  expect(fork).toMatchObject({
    exitCode: 3,
    value: { status: 'review', fork: { of: id, wave: 2 } },
  })

  const undo = await json('undo', id, 'a')
  expect(undo.stderr).toMatch(/And what depends on it\s+b +Add b/)
  const undone = { status: 'skipped', undone: true }
  expect(undo).toMatchObject({
    exitCode: 0,
    value: { status: 'partial', tasks: [undone, undone, { id: 'undo-1', status: 'landed' }] },
  })

  const { stdout } = await downbeat('compare', fork.value.id)
  expect(stdout).toMatch(/Tasks +0 of 2 landed, 2 undone +1 of 1 landed[^]*a\.txt +\+1/)
  expect((await downbeat('diff', fork.value.id, '--against', id)).stdout).toContain('+++ b/a.txt')
})
