import { expect, it } from 'vitest'
import { desk, task } from './desk.ts'

it('comments on a line, has it addressed, squashes with the given message, and archives', async () => {
  const { downbeat, json, carryOut, calls, repo } = desk()
  const { value, stderr } = await json(...carryOut(task('a')))
  const { id, branch } = value
  expect.soft(stderr).toContain('Size M was taken for 1 task without one.')
  expect(await downbeat('comment', id, 'a.txt:2', 'More')).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('a.txt has no line 2'),
  })
  await downbeat('comment', id, 'a.txt:1', 'A slip')
  // The line is the one that the diff shows, and is followed from there.
  repo.git('switch', branch)
  repo.commit({ 'a.txt': 'by hand\na\n' })
  await downbeat('comment', id, 'a.txt:2', 'Say', 'more')
  repo.commit({ 'a.txt': 'twice\nby hand\na\n' })
  repo.git('switch', 'main')
  expect((await downbeat('comments', id, '--drop', '3')).stderr).toContain('no open comment 3')
  expect((await downbeat('comments', id, '--drop', '1')).stdout).toBe('1  a.txt:3  Say more')
  expect(await json('request', id)).toMatchObject({ exitCode: 0, value: { id, status: 'done' } })
  expect(calls().at(-1)?.prompt).toContain('> a\n\nSay more')

  repo.write({ 'a.txt': 'in the way' })
  expect((await downbeat('squash', id, '-m', 'One', '--message', 'Two')).stderr).toContain(
    'Your message is kept',
  )
  repo.write({ 'a.txt': null })
  await downbeat('squash', id)
  expect(repo.git('log', '-1', '--format=%B')).toBe('One\n\nTwo')

  expect((await json('list', 'nothing', 'like', 'it')).value).toEqual([])
  expect((await json('list', id.toUpperCase())).value).toMatchObject([{ id }])
  await downbeat('archive', id)
  expect((await json('list')).value).toEqual([])
})
