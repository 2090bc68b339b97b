import { readdirSync } from 'node:fs'
import { homedir } from 'node:os'
import { relative } from 'node:path'
import { expect, it } from 'vitest'
import { planOf, setUpApp } from '../support/app.ts'
import { commitOnBranch, createRepository, temporaryFolder } from '../support/repository.ts'

const settings = { requireReview: true }
const commands = (given: object) => ({ 'downbeat.json': JSON.stringify(given) })

it("asks for consent before a repository's commands first run, and again when they change", async () => {
  const { repo, ...world } = await setUpApp({
    repo: createRepository(commands({ checks: ['true'] })),
  })
  const start = (consent: boolean) => world.start(planOf('a'), { consent, settings })

  await expect(start(false)).rejects.toThrow('agree to them')
  await start(true)
  expect(await world.app.call('repo.inspect', { path: repo.root })).toMatchObject({
    consented: true,
  })

  repo.write(commands({ checks: ['true'], setup: ['echo new'] }))
  await expect(start(false)).rejects.toThrow('agree to them')
})

it('takes a path as people paste it, and says when it is only part of a repository', async () => {
  const { app, repo } = await setUpApp({ repo: createRepository({ 'web/a.txt': '' }) })
  const inspect = (path: string) => app.call('repo.inspect', { path })
  const whole = { level: 'info', text: expect.stringContaining('the whole repository') }
  expect((await inspect(`"${repo.root}"`)).findings).not.toContainEqual(whole)
  expect(await inspect(`~/${relative(homedir(), repo.root)}/web`)).toMatchObject({
    root: repo.root,
    findings: expect.arrayContaining([whole]),
  })
})

it('pins the base that is named, and refuses a start that could not work, leaving no run', async () => {
  const { repo, ...world } = await setUpApp({ accounts: { codex: { signedIn: false } } })
  await expect(world.start(planOf('a'), { base: 'dev' })).rejects.toThrow(
    '"dev" is not a branch or a commit',
  )
  await expect(world.start(planOf('a:missing'))).rejects.toThrow(/The plan is not valid.*missing/s)
  await expect(world.start(planOf({ id: 'a', agent: 'codex' }))).rejects.toThrow('codex login')
  expect((await world.app.call('overview', {})).runs).toEqual([])

  const commit = commitOnBranch(repo, 'dev', { 'dev.txt': '' })
  const run = await world.start(planOf('a'), { base: 'dev', settings })
  const { base, preflight } = await run.get()
  expect(base).toEqual({ branch: 'dev', commit })
  expect(preflight).toContainEqual({ level: 'info', text: expect.stringContaining('codex login') })
})

it('proves the commands in a fresh worktree for the doctor, on a slot that no run has, and leaves nothing', async () => {
  const repo = createRepository({
    'CLAUDE.md': 'Be brief.\n',
    ...commands({
      checks: ['test -e untracked.txt || { echo "slot $DOWNBEAT_SLOT lacks it"; false; }', 'true'],
    }),
  })
  repo.write({ 'untracked.txt': '' })
  const { app, ...world } = await setUpApp({ repo, accounts: { codex: { signedIn: false } } })
  await app.call('settings.update', { patch: { run: { permissions: 'edit' } } })

  const findings = (await app.call('repo.doctor', { path: repo.root })).map(
    ({ level, text }) => `${level}: ${text}`,
  )
  expect(findings).toEqual(
    expect.arrayContaining(
      [
        /^ok: Claude.* is signed in/,
        /^warning: .*codex login/,
        /^ok: The base is main at \w{7}\.$/,
        /^warning: .*uncommitted changes: untracked\.txt/,
        /^info: Task agents \(Claude\): instructions .*CLAUDE\.md/,
        /^info: No test command/,
        /^info: The level is set to edit, so set-up and checks run .* with no sandbox/,
        /^ok: `true` passes on the base commit/,
        /^error: .* failed on the base commit, in a fresh worktree:\nslot 0 lacks it$/,
      ].map((pattern) => expect.stringMatching(pattern)),
    ),
  )
  expect((await app.call('overview', {})).runs).toEqual([])
  expect(world.worktrees()).toEqual([])
  expect(readdirSync(world.home).filter((name) => name.startsWith('doctor'))).toEqual([])
  expect((await app.call('repo.doctor', { path: temporaryFolder() })).at(-1)?.level).toBe('error')
})
