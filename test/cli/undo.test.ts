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

  const kept = await downbeat('status', fork.value.id, 'a')
  expect(kept.stdout).toMatch(/Agent +claude, in the run that this is a fork of/)
  expect((await downbeat('undo', fork.value.id, 'a')).stderr).toContain('Approve the plan')

  const undo = await json('undo', id, 'a')
  expect(undo.stderr).toMatch(/And what depends on it\s+b +Add b/)
  const undone = { status: 'skipped', undone: true }
  expect(undo).toMatchObject({
    exitCode: 0,
    value: { status: 'partial', tasks: [undone, undone, { id: 'undo-1', status: 'landed' }] },
  })
  const emptied = (await downbeat('status', id)).stdout
  expect(emptied).toMatch(/partial · 0 of 2 landed, 2 undone[^]*has nothing for main/)
  expect(emptied).not.toContain('downbeat merge')
  expect((await downbeat('merge', id)).stderr).toContain('All its work was undone')

  const { stdout } = await downbeat('compare', fork.value.id)
  expect(stdout).toMatch(/Tasks +0 of 2 landed, 2 undone +1 of 1 landed[^]*a\.txt +\+1/)
  expect((await downbeat('diff', fork.value.id, '--against', id)).stdout).toContain('+++ b/a.txt')

  await downbeat('approve', fork.value.id, '--no-wait')
  await downbeat('delete', id, '--yes')
  expect((await downbeat('resume', fork.value.id)).stdout).not.toContain('downbeat compare')
  expect((await downbeat('compare', fork.value.id)).stderr).toContain(`${id}, was deleted`)
})
