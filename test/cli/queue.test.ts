import { expect, it } from 'vitest'
import { desk, task } from './desk.ts'

it('queues runs without waiting, and drives them all with one resume, whatever the notify command does', async () => {
  const { json, downbeat, carryOut, repo, calls } = desk()
  const queue = async (id: string, ...more: string[]) =>
    (await json(...carryOut(task(id)), '--no-wait', ...more)).value
  const a = await queue('a')
  await downbeat('settings', 'notifyCommand', 'echo no route to the phone; exit 7')
  const b = await queue('b', '--after', a.id.slice(0, 6), '--at', 'in 3 hours')
  expect(b).toMatchObject({ status: 'paused', queued: { after: a.id } })
  expect(b.notices[0].title).toMatch(/^Starts after .*, not before \w{3} \d+ \w{3}.* at \d\d:\d\d/)
  expect(await downbeat('queue', a.id, '--after', b.id)).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('cycle'),
  })
  expect((await downbeat('list')).stdout).toMatch(
    /^1 at work · 1 queued\n.*\nNothing is driving 2 runs/,
  )
  expect(calls()).toEqual([])

  await downbeat('pause', b.id)
  expect((await json('status', a.id)).value.tasks).toEqual([])
  expect((await downbeat('queue', b.id, '--at', 'in 2 seconds')).stdout).toContain(
    `It is paused, and starts only once it is resumed: downbeat resume ${b.id}`,
  )
  const { exitCode, value, stderr } = await json('resume', '--all')
  expect({ exitCode, value }).toMatchObject({
    exitCode: 0,
    value: [
      { id: a.id, status: 'done' },
      { id: b.id, status: 'done' },
    ],
  })
  expect(repo.git('ls-tree', '--name-only', value[1].branch)).toBe('README.md\na.txt\nb.txt')
  expect(stderr).toContain('The notify command failed. It exited with 7. It said: no route')

  const { stdout } = await downbeat('list')
  expect(stdout).toMatch(/^2 ready to merge\n2 runs ended since .*\nThe notify command failed/)
  expect(stdout).toMatch(
    new RegExp(`Ready to merge\\n  ${a.id}.*\\n.*into main\\n  ${b.id}.*\\n.*into ${a.branch}`),
  )

  await downbeat('retarget', b.id, 'main')
  expect(await downbeat('delete', b.id, '--yes')).toMatchObject({ exitCode: 0 })
})
