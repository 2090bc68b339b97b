import { rmSync } from 'node:fs'
import { expect, it } from 'vitest'
import { forTask, gate, planOf, setUpApp, write } from '../support/app.ts'
import { githubForTest } from '../support/github/for-test.ts'
import { checkoutState, createRepository, gitIn } from '../support/repository.ts'

it('refuses to merge over a file of the user, and then squashes beside their other changes', async () => {
  const { repo, ...world } = await setUpApp()
  const run = await world.start(planOf('a'), {
    checks: ['true'],
    settings: { requireReview: true },
  })
  await expect(run.deliver('merge')).rejects.toThrow('Nothing has landed yet.')
  await run.answer({ action: 'approve' })
  await run.settled()

  repo.write({ 'a.txt': 'my own draft\n', 'README.md': 'edited\n' })
  const before = checkoutState(repo.root)
  expect(await run.deliver('merge')).toMatchObject({
    state: 'refused',
    message: expect.stringContaining('a.txt'),
  })
  expect(checkoutState(repo.root)).toEqual(before)

  repo.write({ 'a.txt': null })
  expect((await run.deliver('squash'))?.message).toMatch(/^Squashed into main as \w{7}\.$/)
  expect(repo.git('log', '--format=%s').split('\n')).toEqual(['Sample work', 'First commit'])
  expect([repo.read('a.txt'), repo.read('README.md')]).toEqual(['a.txt\n', 'edited\n'])
  expect((await run.get()).headline).toBe('Merged')
  expect((await run.deliver('squash'))?.message).toBe('main has this work already.')
  expect(world.worktrees()).toEqual([])
})

it('delivers no merge that passes only once the checks have rewritten it', async () => {
  const { repo, ...world } = await setUpApp({ repo: createRepository({ stamp: '', index: '' }) })
  const run = await world.start(planOf('a'), {
    checks: ['echo $$ >> stamp; ls *.txt > index || true'],
  })
  await run.settled()

  const moved = repo.commit({ 'b.txt': 'b\n', index: '' })
  expect((await run.deliver('merge'))?.message).toContain(
    'The checks rewrite index on the merge with main, which is unchanged.',
  )
  expect(repo.git('rev-parse', 'main')).toBe(moved)
  await run.do('run.updateFromBase')
  await run.settled()
  expect((await run.deliver('merge'))?.state).toBe('delivered')
  expect(repo.git('show', 'main:index')).toBe('a.txt\nb.txt')
})

it('checks the merge with a base that has moved, and mends it by an update that stays in scope', async () => {
  const { repo, ...world } = await setUpApp({
    repo: createRepository({
      'downbeat.json': '{"protect":["*.sql"]}',
      'sum.test.js': "it('adds', () => {})\n",
    }),
    rules: [
      forTask(
        'update-1',
        [{ delete: 'schema.sql' }],
        [write('schema.sql', 'v2\n'), { run: 'mv a.txt fits.txt' }],
      ),
      forTask(
        'update-2',
        [write('fits.txt', 'both\n'), { delete: 'sum.test.js' }],
        [{ run: 'git show main:sum.test.js > sum.test.js' }],
      ),
    ],
  })
  const run = await world.start(planOf('a'), { checks: ['! ls a.txt schema.sql'] })
  await run.settled()
  await expect(run.do('run.updateFromBase')).rejects.toThrow('The run has all of main already.')

  const moved = repo.commit({ 'schema.sql': 'v2\n' })
  expect((await run.deliver('merge'))?.message).toContain(
    'failed on the merge with main, which is unchanged.',
  )
  expect(repo.git('rev-parse', 'main')).toBe(moved)
  await run.do('run.updateFromBase')
  expect(await run.settled()).toMatchObject({ status: 'done', base: { commit: moved } })
  expect(world.calls('update-1')[1]?.prompt).toContain('Protected files were changed: schema.sql.')

  repo.commit({ 'fits.txt': 'theirs\n' })
  expect((await run.deliver('merge'))?.message).toContain(
    'main has moved, and conflicts in fits.txt.',
  )
  await run.do('run.updateFromBase')
  expect((await run.settled()).tasks.at(-1)?.hold?.kind).toBe('weakened')
  await world.app.call('task.retry', run.at('update-2'))
  const { head } = await run.settled()
  const changed = await run.do('diff.files', { scope: { kind: 'run' } })
  expect(changed.map(({ path }) => path)).toEqual(['fits.txt'])

  expect((await run.deliver('merge'))?.state).toBe('delivered')
  expect(repo.git('rev-parse', 'main^2')).toBe(head)
  expect([repo.read('fits.txt'), repo.read('schema.sql')]).toEqual(['both\n', 'v2\n'])
})

it('pushes to the remote, and opens a pull request that lists requirements, tasks and checks', async () => {
  const github = await githubForTest()
  const { repo, ...world } = await setUpApp({ variables: github.env, rules: [forTask('b', [])] })
  const requirements = [
    { id: 'R1', text: 'Has an a' },
    { id: 'R2', text: 'Has a b' },
  ]
  const plan = { ...planOf({ id: 'a', covers: ['R1'] }, { id: 'b', covers: ['R2'] }), requirements }
  const run = await world.start(plan, { checks: ['true'] })
  await run.settled()
  await expect(run.deliver('pull-request')).rejects.toThrow('The run is still at work.')
  await world.app.call('task.skip', run.at('b'))
  const { branch, head } = await run.settled()
  expect((await run.deliver('pull-request'))?.message).toContain('This repository has no remote.')

  const remote = github.host(repo).bare
  expect(await run.deliver('pull-request')).toMatchObject({
    state: 'delivered',
    url: 'http://github.localhost/acme/widget/pull/1',
  })
  expect(gitIn(remote, 'rev-parse', branch)).toBe(head)
  expect(github.pulls[0]?.body.match(/^- .*/gm)).toEqual([
    '- **Unmet:** R2: Has a b · “Task b” did not land.',
    '- **Did not land:** Its work is not on the branch · “Task b” · You skipped it.',
    '- [ ] R1: Has an a (unverified)',
    '- [ ] R2: Has a b (unmet)',
    '- Task a',
    '- Task b (did not land)',
    `- \`true\`: passed on ${head.slice(0, 7)}`,
  ])
})

it('does not merge after a Ctrl-C, and takes in a base that moves again during the checks', async () => {
  const checking = gate()
  const world = await setUpApp()
  const { repo } = world
  const run = await world.start(planOf('a'), {
    checks: [`test ! -e one.txt || { ${checking.shell}; }`],
  })
  await run.settled()
  await world.app.close()
  const moved = repo.commit({ 'one.txt': '' })

  world.app = await world.open('command line')
  const interrupted = run.deliver('merge').catch(() => 'interrupted')
  await checking.reached()
  await world.restart('stop')
  expect(await interrupted).toBe('interrupted')
  expect((await run.settled()).delivery).toMatchObject({ state: 'refused' })
  expect(repo.git('rev-parse', 'main')).toBe(moved)

  rmSync(`${checking.file}.reached`)
  const delivered = run.deliver('merge')
  await checking.reached()
  repo.commit({ 'two.txt': '' })
  checking.open()
  expect((await delivered)?.state).toBe('delivered')
  expect(repo.git('ls-files').split('\n')).toEqual(['README.md', 'a.txt', 'one.txt', 'two.txt'])
})
