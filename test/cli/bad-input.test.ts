import { join } from 'node:path'
import { expect, it } from 'vitest'
import { checkoutState, emptyRepository } from '../support/repository.ts'
import { desk } from './desk.ts'

it('refuses what cannot run with a clear message, and leaves nothing behind', async () => {
  const { downbeat, json, spec, repo, folder, env, calls } = desk({
    accounts: { codex: { signedIn: false } },
  })
  const before = checkoutState(repo.root)
  const refuses = async (message: RegExp, ...args: string[]) => {
    const { exitCode, stdout, stderr } = await downbeat(...args)
    expect({ exitCode, stdout, stderr }).toEqual({
      exitCode: 2,
      stdout: '',
      stderr: expect.stringMatching(message),
    })
  }

  await refuses(/is not a git repository/, 'run', spec, '--repo', folder)
  await refuses(/has no commits/, 'run', spec, '--repo', emptyRepository().root)
  await refuses(/nowhere/, 'run', spec, '--base', 'nowhere')
  await refuses(/codex login/, 'run', spec, '--agent', 'codex')
  await refuses(/no-such-run/, 'status', 'no-such-run')
  repo.write({ 'downbeat.json': '{ "checks": "npm test" }' })
  await refuses(/checks must be a list/, 'run', spec)
  repo.write({ 'downbeat.json': null })
  env.DOWNBEAT_CLAUDE_BIN = join(folder, 'missing')
  await refuses(/claude/i, 'run', spec)

  expect((await json('list')).value).toEqual([])
  expect(calls()).toEqual([])
  expect(repo.git('for-each-ref', '--format=%(refname)')).toBe('refs/heads/main')
  expect(repo.git('worktree', 'list').split('\n')).toHaveLength(1)
  expect(checkoutState(repo.root)).toEqual(before)
})

it('changes a setting, and refuses a value that it cannot have', async () => {
  const { json } = desk()
  expect((await json('settings', 'billing.codex.allowApiKey', 'true')).exitCode).toBe(0)
  expect(await json('settings', 'run.agents', 'many')).toMatchObject({
    exitCode: 2,
    value: { error: expect.stringContaining('run.agents cannot be many') },
  })
  expect((await json('settings')).value).toMatchObject({
    'billing.codex.allowApiKey': true,
    'billing.claude.allowApiKey': false,
    'run.agents': 4,
  })
})

it('has the doctor name a check that fails on the base commit', async () => {
  const { downbeat } = desk({}, { 'downbeat.json': '{ "checks": ["test -f missing"] }' })
  await downbeat('settings', 'run.permissions', 'edit')
  expect(await downbeat('doctor')).toMatchObject({
    exitCode: 1,
    stdout: expect.stringMatching(/error .*test -f missing/),
  })
})

it('says how to write a setting that is a list, in a way that is then accepted', async () => {
  const { json } = desk()
  const { exitCode, value } = await json('settings', 'run.travel', '.env')
  expect(exitCode).toBe(2)
  expect(value.error).toContain('run.travel is a list. Write it as JSON')
  expect((await json('settings', 'run.travel', '[".env"]')).value).toEqual({
    'run.travel': ['.env'],
  })
})
